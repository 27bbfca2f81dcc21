"""Checks on binary files before a library reads them.

A few bytes of HDF5, a workbook or a GeoPackage can name another file, declare terabytes, or crash
the library that reads them. So a file from a visitor is first read on trial, in another process.
"""
