import pytest

from connectors.reading.notices import NoticeKind
from tests.connectors.reading.files import notices, passages, refusal, rows, texts

HEADER = (
    r"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}{\f2\fcharset204 Arial;}{\f3\fcharset128 Mincho;}}"
    r"{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}{\stylesheet{\s1 heading 1;}}{\info{\title Secret}}"
)


def rtf(body):
    return f"{HEADER}{body}}}"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (r"10{\super 3} or 2\super n\nosupersub  litres", "10³ or 2^n litres"),
        (r"Caf\'e9 \u8804? 5\~\{a\}", "Café ≤ 5 {a}"),
        (r"\uc2\u8364\'80\'80 5 \uc0\u-10179\u-8704", "€ 5 😀"),
        (r"{\f2 \'c4\'e0} {\f3 \'95\\}", "Да 表"),
        (r"5 {\f1 m}g", "5 μg"),
        (r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt}}g', "5 μg"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\ffres1}}}{\fldrslt}}Paid", "☒ Paid"),
        (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt Help}}{\*\unknown Secret}', "Help"),
        (r"Hot{\pict\bin2 }}}.", "Hot."),
        (r"\cbpat2\cf1 Hot.", "Hot."),
        (r"Be calm. Add {\object{\result 1}} g.", "Be calm. […]"),
    ],
)
def test_characters(body, text):
    assert texts("a.rtf", rtf(body)) == [text]


def test_headings_lists_and_notes():
    body = r"\s1 Oven\par\pard{\listtext 1.\tab}\ls1 Open{\super\chftn}{\footnote\chftn  Slowly.}\par"
    found = [(passage.headings, passage.text) for passage in passages("a.rtf", rtf(body))]
    assert found == [(("Oven",), "1. Open [1]"), (("Oven",), "[1] Slowly.")]


@pytest.mark.parametrize("code", ["v", "strike", "striked1", "deleted", "fs2", "cf1"])
def test_hidden_text_is_left_out(code):
    data = rtf(rf"{{\{code} Secret.}}\par\{code} Secret.\par\plain Shown.")
    assert (texts("a.rtf", data), notices("a.rtf", data)) == (["Shown."], [(None, f"{NoticeKind.HIDDEN}.")])


def test_merged_cells_of_every_kind():
    body = (
        r"\trowd\cellx1000\cellx2000\cellx3000\intbl Loaf\cell Size\cell Time\cell\row"
        r"\trowd\clvmgf\cellx1010\cellx2000\cellx3000 Rye\cell S\cell 40\cell\row"
        r"\trowd\clvmrg\cellx1000\cellx2000\cellx3000\cell L\cell 55\cell\row"
        r"\trowd\cellx2000\cellx3000 Bun\cell 12\cell\row"
        r"\trowd\clmgf\cellx1000\clmrg\cellx2000\cellx3000 Roll\cell\cell 15\cell\row\pard End."
    )
    expected = ["Rye | S | 40", "Rye | L | 55", "Bun | Bun | 12", "Roll | Roll | 15"]
    assert rows("a.rtf", rtf(body)) == [(("Loaf", "Size", "Time"), text) for text in expected]


def test_a_large_picture_is_reported():
    data = rtf(r"Hot.{\*\shppict{\pict\picwgoal9000\pichgoal9000 ff}}")
    assert notices("a.rtf", data) == [(None, f"{NoticeKind.PICTURE}.")]


@pytest.mark.parametrize("data", [rtf("Hot.")[:-1], rtf("Hot.} Not."), rtf("{" * 5000 + "x" + "}" * 5000)], ids=len)
def test_a_damaged_file_is_refused(data):
    assert refusal("a.rtf", data).code == "damaged_document"
