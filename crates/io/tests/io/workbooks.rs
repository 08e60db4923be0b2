use inrush_fault_io::{DecimalMark, Table, TableReader};
use rust_xlsxwriter::{Chart, ChartType, Format, Workbook, Worksheet, XlsxError};

use crate::tables::parse;

type Filled = Result<(), XlsxError>;

fn bytes(fill: impl FnOnce(&mut Worksheet) -> Filled) -> Vec<u8> {
    let mut workbook = Workbook::new();
    fill(workbook.add_worksheet()).unwrap();
    workbook.save_to_buffer().unwrap()
}

fn cells<'a>(table: &'a Table, column: &str) -> Vec<&'a str> {
    table.column(column).unwrap().cells().collect()
}

#[test]
fn merged_cells_head_their_columns_and_hold_for_their_rows() {
    let table = parse(bytes(|sheet| {
        let merged = [
            (0, 0, 0, 2, "Cases"),
            (1, 0, 2, 0, "mine"),
            (1, 1, 1, 2, "Aquifer"),
            (3, 0, 4, 0, "A"),
        ];
        for (top, left, bottom, right, text) in merged {
            sheet.merge_range(top, left, bottom, right, text, &Format::new())?;
        }
        sheet.write_row(2, 1, ["pressure", "depth"])?;
        sheet.write_row_matrix(3, 1, [[1.5, 40.0], [2.5, 50.0], [3.5, 60.0]]).map(drop)
    }))
    .unwrap();
    assert_eq!(cells(&table, "mine"), ["A", "A", ""]);
    assert_eq!(cells(&table, "pressure"), ["1.5", "2.5", "3.5"]);
}

#[test]
fn an_id_keeps_the_zeros_that_its_format_shows() {
    let table = parse(bytes(|sheet| {
        sheet.write_row(0, 0, ["id", "a"])?.write(1, 1, 7)?;
        sheet.write_with_format(1, 0, 7, &Format::new().set_num_format("0000")).map(drop)
    }))
    .unwrap();
    assert_eq!([cells(&table, "id"), cells(&table, "a")], [["0007"], ["7"]]);
}

#[test]
fn a_comma_in_text_is_not_settled_by_the_cells_that_are_numbers() {
    let with = |texts: [&'static str; 2]| {
        bytes(|sheet| {
            sheet.write_row(0, 0, ["a", "b"])?.write_column(1, 0, texts)?;
            sheet.write_column(1, 1, [41.5, 38.25]).map(drop)
        })
    };
    let numbers = |table: &Table, name| table.column(name).unwrap().numbers();
    let plain = parse(with(["3,2", "2,75"])).unwrap();
    assert_eq!(
        [numbers(&plain, "a").unwrap(), numbers(&plain, "b").unwrap()],
        [[3.2, 2.75], [41.5, 38.25]]
    );

    let doubtful = with(["3,200", "2,750"]);
    assert!(
        numbers(&parse(&doubtful).unwrap(), "a").unwrap_err().to_string().contains("--decimal")
    );
    let reader = TableReader { decimal: Some(DecimalMark::Comma), ..TableReader::default() };
    let told = reader.parse("t.xlsx", &doubtful).unwrap();
    assert_eq!(
        [numbers(&told, "a").unwrap(), numbers(&told, "b").unwrap()],
        [[3.2, 2.75], [41.5, 38.25]]
    );
}

#[test]
fn a_chart_and_a_cover_are_passed_over() -> Filled {
    let (mut workbook, mut chart) = (Workbook::new(), Chart::new(ChartType::Line));
    chart.add_series().set_values("Data!$A$2:$A$2");
    workbook.add_chartsheet().insert_chart(0, 0, &chart)?;
    workbook.add_worksheet().write_column(0, 0, ["Cases", "of 2020"])?;
    workbook.add_worksheet().set_name("Data")?.write_row(0, 0, ["a", "b"])?.write_row(
        1,
        0,
        [1, 5],
    )?;
    let table = parse(workbook.save_to_buffer()?).unwrap();
    assert!(cells(&table, "b") == ["5"] && table.notes()[0].contains("the sheet `Data`"));
    Ok(())
}

#[test]
fn a_small_workbook_cannot_unfold_past_the_limits() {
    let long = "x".repeat(32_000);
    let repeated = bytes(|sheet| {
        sheet.merge_range(0, 0, 40_000, 0, &long, &Format::new())?;
        sheet.write_column(0, 1, 0..40_000).map(drop)
    });
    let sparse = bytes(|sheet| sheet.write_column(0, 0, 0..7000)?.write(0, 16_000, 1).map(drop));
    let mut swollen = bytes(|sheet| sheet.write(0, 0, 1).map(drop));
    let entry = swollen.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    swollen[entry + 24..][..4].copy_from_slice(&(1u32 << 31).to_le_bytes());
    for workbook in [repeated, sparse, swollen] {
        assert!(parse(workbook).unwrap_err().to_string().contains("over the limit"));
    }
}

#[test]
fn written_ids_are_not_turned_into_numbers() {
    let ids = ["007", "01.2", "12E3", "12345678901234567"];
    let table = Table::from_rows("t", ["id", "a"], ids.map(|id| [id.into(), "x".into()])).unwrap();
    assert_eq!(cells(&parse(table.to_bytes("t.xlsx").unwrap()).unwrap(), "id"), ids);
}

#[test]
fn a_percentage_reads_as_it_does_once_saved_as_csv() {
    for format in [Format::new().set_num_format_index(9), Format::new().set_num_format("0.0%")] {
        let table = parse(bytes(|sheet| {
            sheet.write_row(0, 0, ["share", "rate(%)"])?;
            sheet.write_row_with_format(1, 0, [0.07, 0.07], &format).map(drop)
        }))
        .unwrap();
        let numbers = table.columns().map(|column| column.numbers().unwrap()[0]);
        assert_eq!(Vec::from_iter(numbers), [0.07, 7.0]);
    }
}
