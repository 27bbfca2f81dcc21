import pytest

from data_pipelines.errors import UserError
from data_pipelines.files.text import decode

NAMES = {
    "ascii": "Alder",
    "utf-8": "Łódź 서울",
    "utf-8-sig": "Zürich",
    "utf-16": "Zürich",
    "utf-16-le": "Zürich",
    "cp1252": "Belém Goiânia Köln Logroño",
    "cp1254": "İzmir Muğla Eskişehir",
    "cp949": "서울 부산 대구 인천",
    "gb18030": "北京 上海 广州 成都",
}


@pytest.mark.parametrize("encoding", NAMES)
def test_a_small_table_is_decoded(encoding):
    text = "station,year\r\n" + "".join(f"{name},2001\r\n" for name in NAMES[encoding].split())
    assert decode(text.encode(encoding), "a.csv") == (text, encoding)


@pytest.mark.parametrize(
    "header", ["date,Temp (°C)", "Année;Température (°C)", "AÑO;MÁXIMA (ºC)", "Côte d'Ivoire,Maté"]
)
def test_western_headers_above_many_numbers(header):
    text = header + "\r\n" + "".join(f"2001-01-{n % 28 + 1:02},{n / 7:.1f}\r\n" for n in range(300))
    assert decode(text.encode("cp1252"), "a.csv")[0] == text


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp950", "臺北 高雄 臺中 花蓮"),
        ("cp932", "六日町 東京 大阪 札幌"),
        ("cp1252", "AÑO MÁXIMA"),
        ("cp1252", "ANNÉE TEMPÉRATURE OUÉMÉ"),
        ("cp1252", "USULUTÁN ÁLAVA"),
        ("cp1254", "İZMİR MUĞLA ESKİŞEHİR"),
        ("utf-8", "AÑO MÁXIMA ÉVORA"),
    ],
)
def test_capitals_are_not_taken_for_another_script(encoding, names):
    text = "".join(f"{name};2001\r\n" for name in names.split())
    assert decode(text.encode(encoding), "a.csv")[0] == text


def test_an_accent_far_down_is_seen():
    text = "station,year\n" + "Alder,2001\n" * 50_000 + "Köln,2001\n"
    assert decode(text.encode("cp1252"), "a.csv")[0] == text


def test_a_stated_encoding_is_strict():
    assert decode("Łódź".encode("cp1250"), "a.csv", "cp1250") == ("Łódź", "cp1250")
    with pytest.raises(UserError, match=r"a\.csv is not text in utf-8"):
        decode("Köln".encode("cp1252"), "a.csv", "utf-8")
