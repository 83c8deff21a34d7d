from research_assets.reading.excerpts import MAX_WORDS, Excerpt, excerpts_of


def as_read(text, **known):
    return [each.as_read() for each in excerpts_of(Excerpt(text, **known))]


def test_a_row_is_read_with_its_columns_names_wherever_the_header_stands():
    row = "Oslo | 190 euros"
    assert as_read(f"City | Cap\n\n{row}", context="Hotels")[1] == "Hotels :: City: Oslo; Cap: 190 euros"
    assert as_read(row, table_header="Table 2. Caps\n\nCity | Cap") == ["City: Oslo; Cap: 190 euros"]


def test_a_sheets_row_is_no_header_for_the_next():
    assert as_read("City: Oslo | Cap: 190\n\nCity: Rome | Cap: 140")[1] == "City: Rome; Cap: 140"


def test_a_list_is_read_under_its_lead_in_however_far_that_is():
    read = as_read("\n\n".join(["It imports these formats:", "CSV", *["Files of some other kind"] * 10, "Parquet"]))
    assert read[1] == "It imports these formats: CSV"
    assert (read[-1].startswith("It imports these formats: Files"), read[-1].endswith("Parquet")) == (True, True)


def test_markup_is_not_read_but_stays_in_the_quote():
    text = r"Run `prune` as [the guide](https://a.example/g) says, **once** a day\."
    [excerpt] = excerpts_of(Excerpt(text, 'Pruning<a name="p"></a>'))
    assert (excerpt.text, excerpt.as_read()) == (text, "Pruning :: Run prune as the guide says, once a day.")


def test_every_sentence_ends_a_short_verbatim_excerpt():
    sentences = [f"Room {number} has {'very ' * (number % 20)}tall windows." for number in range(30)]
    found = list(excerpts_of(Excerpt(text := " ".join(sentences))))
    assert all(each.text.endswith(sentence) for each, sentence in zip(found, sentences, strict=True))
    assert all(each.text in text and len(each.text.split()) <= MAX_WORDS for each in found)
