use std::path::Path;

use inrush_fault_io::{Cell, DecimalMark, Error, Table, TableReader, table_bytes};
use proptest::prelude::*;

const CLEAN: &str = "id,水压,结果\n007,3.25,突水\n008,1200.5,不突水\n009,-0.5,突水\n";

pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Table, Error> {
    TableReader::default().parse("t.csv", bytes.as_ref())
}

fn numbers(text: &str) -> Result<Vec<f64>, String> {
    parse(text).and_then(|table| table.column("a")?.numbers()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_is_clean(bytes: impl AsRef<[u8]>) {
    let table = parse(bytes).unwrap();
    assert_eq!(table.columns().len(), 3);
    assert_eq!(Vec::from_iter(table.column("ID").unwrap().cells()), ["007", "008", "009"]);
    assert_eq!(table.column("水压").unwrap().numbers().unwrap(), [3.25, 1200.5, -0.5]);
    assert_eq!(Vec::from_iter(table.column("结果").unwrap().cells()), ["突水", "不突水", "突水"]);
}

#[test]
fn every_encoding_gives_the_same_table() {
    assert_is_clean(CLEAN);
    assert_is_clean(format!("\u{feff}{CLEAN}"));
    assert_is_clean(encoding_rs::GBK.encode(CLEAN).0);
    assert_is_clean(Vec::from_iter(
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes),
    ));
    assert_is_clean(Vec::from_iter(
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_be_bytes),
    ));
}

#[test]
fn every_dialect_gives_the_same_table() {
    assert_is_clean(CLEAN.replace('\n', "\r\n"));
    assert_is_clean(CLEAN.replace('\n', "\r"));
    assert_is_clean(CLEAN.replace(',', "\t"));
    assert_is_clean(CLEAN.replace(',', " , "));
    assert_is_clean(CLEAN.replace(',', ";").replace('.', ","));
    assert_is_clean(CLEAN.replace(',', ";").replace('.', ",").replace("1200", "1.200"));
    assert_is_clean(CLEAN.replace("1200.5", "\"1,200.5\"").replace("3.25", "３．２５"));
    assert_is_clean(CLEAN.replace('\n', ",\n,,,\n"));
}

#[test]
fn titles_and_totals_are_skipped_and_noted() {
    let text = format!("Floor cases\nExported,2020-01-01\n\n{CLEAN}合计,1203.25,\n");
    assert_is_clean(&text);
    assert_eq!(parse(text).unwrap().notes().len(), 2);
}

#[test]
fn a_stray_word_is_located_and_does_not_make_the_column_text() {
    let text = "a,b\r\n1,x\r\n\r\nabout 2,y\r\n3,z\r\n";
    assert!(parse(text).unwrap().column("a").unwrap().is_numeric());
    assert!(!parse(text).unwrap().column("b").unwrap().is_numeric());
    assert!(numbers(text).unwrap_err().contains("row 4, column `a`: `about 2`"));
    assert!(parse("a,b\n3 MPa,x\n4 MPa,y\n").unwrap().column("a").unwrap().is_numeric());
    assert!(numbers("a,b\n1,x\ninf,y\n").is_err());
}

#[test]
fn numbers_in_any_dress_do_not_pass_for_categories() {
    for cell in ["39 482 021,55", "1.234.567,5", "'1.5", "0.025 MN/m³", "３．２兆帕", "12 L/(s·m)"]
    {
        assert!(
            parse(format!("a;b\n{cell};x\n")).unwrap().column("a").unwrap().is_numeric(),
            "{cell}"
        );
    }
    for cell in ["3#", "'007", "2D", "8煤", "2020-01-01", "1/2"] {
        assert!(
            !parse(format!("a;b\n{cell};x\n")).unwrap().column("a").unwrap().is_numeric(),
            "{cell}"
        );
    }
    assert_eq!(numbers("a;b\n39.482.150;2,5\n"), Ok(vec![39_482_150.0]));
}

#[test]
fn a_unit_in_a_cell_is_read_only_where_the_header_gives_the_same() {
    let first = |text: &str| parse(text).unwrap().columns().next().unwrap().numbers().ok();
    for header in ["h_m,b", "h (m),b", "h,b\nm,"] {
        assert_eq!(
            first(&format!("{header}\n51.4 m,x\n-3m,y\n7,z\n")),
            Some(vec![51.4, -3.0, 7.0])
        );
        assert_eq!(first(&format!("{header}\n51.4 m,x\n30 cm,y\n7,z\n")), None);
    }
    assert_eq!(first("h,b\n51.4 m,x\n"), None);
}

#[test]
fn a_table_past_the_limits_is_refused() {
    for text in ["1\n".repeat(10_000_001), ("1,".repeat(16_385) + "\n").repeat(2)] {
        assert!(numbers(&text).unwrap_err().contains("over the limit"));
    }
}

#[test]
fn the_usual_missing_values_are_nan() {
    for spelling in
        ["", "NA", "n/a", "NaN", "#N/A", "-", "—", "/", "?", "None", "null", "-9999", "缺失"]
    {
        assert!(numbers(&format!("a,b\n1,x\n{spelling},y\n")).unwrap()[1].is_nan(), "{spelling}");
    }
}

#[test]
fn a_number_that_reads_two_ways_is_settled_by_its_neighbours_or_asked_about() {
    assert_eq!(numbers("a;b\n1,234;2,5\n2,345;3\n"), Ok(vec![1.234, 2.345]));
    assert_eq!(numbers("a\tb\n1,234\t2.5\n2,345\t3\n"), Ok(vec![1234.0, 2345.0]));
    assert!(numbers("a;b\n1,234;x\n2,345;y\n").unwrap_err().contains("--decimal"));
    assert!(numbers("a;b\n1.234;2,5\n2.345;3,5\n").unwrap_err().contains("--decimal"));

    let reader = TableReader { decimal: Some(DecimalMark::Comma), ..TableReader::default() };
    let table = reader.parse("t.csv", b"a;b\n1.234;x\n2,345;y\n").unwrap();
    assert_eq!(table.column("a").unwrap().numbers().unwrap(), [1234.0, 2.345]);
}

#[test]
fn rows_that_may_have_slipped_are_refused() {
    for (text, cause) in [
        ("a,b\n1,2\n3,5,4\n5,6\n7,8\n", "row 3 has `4` in column 3"),
        ("a,b,c\n1,2,3\n4,5,6\n7,8", "row 4 has 2 cells"),
        ("a,b\n1,\"x\n2,y\n3,z\n", "row 2 opens a quotation mark"),
        ("a,a\n1,2\n", "both called `a`"),
        ("1.5,2.7\n3.1,4\n", "add a row of names"),
        ("a,b\n", "no rows"),
        ("", "empty"),
    ] {
        let message = numbers(text).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

fn written(name: &str) -> Vec<u8> {
    let rows = [
        ["007".into(), Cell::Number(0.1 + 0.2)],
        ["=1+1".into(), Cell::EMPTY],
        ["突水".into(), "-3".into()],
    ];
    table_bytes(Path::new(name), ["id", "a"], rows).unwrap()
}

#[test]
fn written_csv_keeps_text_as_text_and_tells_excel_its_encoding() {
    assert_eq!(
        written("t.csv"),
        "\u{feff}id,a\n007,0.30000000000000004\n'=1+1,\n突水,-3\n".as_bytes()
    );
}

#[cfg(feature = "workbooks")]
#[test]
fn a_written_workbook_reads_back_with_its_ids() {
    let table = parse(written("t.xlsx")).unwrap();
    assert_eq!(Vec::from_iter(table.column("id").unwrap().cells()), ["007", "=1+1", "突水"]);
    assert_eq!(
        Vec::from_iter(table.column("a").unwrap().cells()),
        ["0.30000000000000004", "", "-3"]
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn written_numbers_read_back_exactly(values in prop::collection::vec(-1e9..1e9f64, 1..20)) {
        let bytes = table_bytes(Path::new("t.csv"), ["a", "b"], values.iter().map(|&v| [Cell::Number(v), "x".into()])).unwrap();
        prop_assert_eq!(numbers(std::str::from_utf8(&bytes).unwrap()), Ok(values));
    }

    #[test]
    fn any_text_gives_an_error_or_a_table_of_usable_numbers(text in "[abm0-9,;\t\"\n\r .\\-突１]{0,60}") {
        for table in parse(text).iter() {
            prop_assert!(table.row_count() > 0);
            for values in table.columns().filter_map(|column| column.numbers().ok()) {
                prop_assert!(values.len() == table.row_count() && !values.iter().any(|value| value.is_infinite()));
            }
        }
    }
}

#[test]
fn a_word_or_two_is_enough_to_tell_gbk_from_the_rest() {
    let name = |bytes: &[u8]| parse(bytes).unwrap().columns().next().unwrap().name().to_string();
    let words = "水压 突水 水 压力 厚度 断层 落差 是 否 孔号 标高 岩性 类别 水位 位置 巷道 顶板 水压（MPa） 倾角°";
    for word in words.split(' ') {
        assert_eq!(name(&encoding_rs::GBK.encode(&format!("{word},a\n1,2\n")).0), word);
    }
    for word in
        words.split(' ').chain("m³ °C µs σθ Größe pressão Длина ciśnienie e\u{301} عمق".split(' '))
    {
        assert_eq!(name(format!("{word},a\n1,2\n").as_bytes()), word);
    }
}

#[test]
fn chinese_typing_gives_the_same_table() {
    assert_is_clean(CLEAN.replace("水压", "水\u{3000} 压"));
    assert_is_clean(CLEAN.replace('.', "。"));
    let dittos = parse("a,rock\n1,砂岩\n2,同上\n3,〃\n4,泥岩\n").unwrap();
    assert_eq!(
        Vec::from_iter(dittos.column("rock").unwrap().cells()),
        ["砂岩", "砂岩", "砂岩", "泥岩"]
    );
}

#[test]
fn subtotals_and_column_numbers_are_not_cases_but_an_average_rock_is() {
    assert_is_clean(CLEAN.replace("009", "小 计,1203.75,\n009"));
    assert_eq!(numbers("mine,a\nA,1\nTotal,1\nB,2\nB,3\nTotal,5\n"), Ok(vec![1.0, 2.0, 3.0]));
    let many = parse(format!("mine,a\n{}", "A,1\nTotal,1\n".repeat(100))).unwrap();
    assert!(many.notes().concat().contains("more such rows"));
    for row in ["1,2,3,4", "(1),(2),(3),(4)"] {
        assert_eq!(numbers(&format!("id,a,b,c\n{row}\nZK1,7,8,9\n")), Ok(vec![7.0]));
    }
    assert_eq!(numbers("z,a,b,c\n1,2,3,4\n6,7,8,9\n"), Ok(vec![2.0, 7.0]));
    assert_eq!(numbers("rock,a\naverage,1\npoor,2\naverage,3\ntotal,6\n"), Ok(vec![1.0, 2.0, 3.0]));
}

#[test]
fn percentages_are_shares_unless_the_header_gives_the_unit() {
    assert_eq!(numbers("a,b\n7%,1\n85.5％,2\n"), Ok(vec![0.07, 0.855]));
    assert_eq!(numbers("a;b\n7%;1\n85,5%;2\n"), Ok(vec![0.07, 0.855]));
    for name in ["a (%)", "a %", "采取率%"] {
        let table = parse(format!("{name},b\n7%,1\n85.5%,2\n")).unwrap();
        assert_eq!(table.column(name).unwrap().numbers().unwrap(), [7.0, 85.5]);
    }
    assert!(numbers("a,b\n7%,1\n85,2\n").unwrap_err().contains("`7%`"));
}

#[test]
fn numbers_do_not_become_categories_when_the_strays_outnumber_them() {
    let is_numeric = |cells: &str| {
        let rows: String = cells.split(' ').map(|cell| format!("{cell},1\n")).collect();
        parse(format!("a,b\n{rows}")).unwrap().column("a").unwrap().is_numeric()
    };
    for cells in
        ["无 无 无 无 无 3 4.5 6 12", "#DIV/0! #DIV/0! 3", "30~35 20～25 31", "(450.2) (460)"]
    {
        assert!(is_numeric(cells), "{cells}");
    }
    for cells in ["none none none none 1 2 3", "0~10 10~20 0~10", "3-1 4-2 5"] {
        assert!(!is_numeric(cells), "{cells}");
    }
    assert!(numbers("a,b\n(450.2),1\n").unwrap_err().contains("negative"));
}

#[test]
fn a_web_page_that_is_named_like_a_workbook_is_named_as_such() {
    let refusal = parse("<HTML>\n<table><tr><td>1</td></tr></table>\n").unwrap_err();
    assert!(refusal.to_string().contains("web page"));
}

/// Enough rows for several blocks of reading and of writing.
const MANY: usize = 40_000;

#[test]
fn a_long_table_keeps_its_rows_and_their_line_numbers() {
    for (end, name) in [("\n", "face"), ("\r\n", "face"), ("\r", "工作面"), ("\n", "\"a\nb\"")] {
        let name = |row: usize| if row > MANY / 2 { name } else { "\"x\"" };
        let row = |row| {
            format!(
                "{},{}{end}{}",
                name(row),
                row as f64 / 8.0,
                end.repeat(usize::from(row % 100 == 0))
            )
        };
        let text = format!("id,a{end}{}", String::from_iter((0..MANY).map(row)));
        assert_eq!(numbers(&text).unwrap(), Vec::from_iter((0..MANY).map(|row| row as f64 / 8.0)));
        let last = text.matches(end).count() + 1;
        let error = numbers(&format!("{text}x,deep{end}")).unwrap_err();
        assert!(error.contains(&format!("row {last},")) && error.contains("deep"), "{error}");
    }
}

#[test]
fn a_long_table_is_written_in_order() {
    let rows = (0..MANY)
        .map(|row| [Cell::from(row as f64), if row == MANY - 1 { "水" } else { "x" }.into()]);
    let table = Table::from_rows("t", ["a", "b"], rows).unwrap();
    assert_eq!(table.line(MANY - 1), MANY + 1);
    let expected = String::from_iter((0..MANY - 1).map(|row| format!("{row},x\n")));
    assert!(
        table.to_bytes("t.csv").unwrap()
            == format!("\u{feff}a,b\n{expected}{},水\n", MANY - 1).as_bytes()
    );
}

#[test]
fn a_row_that_does_not_fit_its_names_is_not_written() {
    let error = table_bytes(Path::new("t.csv"), ["a", "b"], [[Cell::EMPTY]]).unwrap_err();
    assert!(format!("{error:?}").contains("1 cells under 2 names"));
}

#[test]
fn a_byte_order_mark_between_joined_files_counts_as_a_line_wherever_it_is() {
    let rows = "1,2\n".repeat(1 << 15);
    for padding in 0..8 {
        let text = format!("a,b{}\n{}\u{feff}\nx,2\n", " ".repeat(padding), &rows[4..]);
        assert!(numbers(&text).unwrap_err().contains(&format!("row {},", (1 << 15) + 2)));
    }
}
