"""Reading and writing files of any content: storage, archives, sheets, numbers and guards."""
