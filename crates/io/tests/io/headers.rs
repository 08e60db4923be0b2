//! What stands above and below the data.

use inrush_fault_io::{Table, fold_name};

use crate::tables::parse;

const BODY: &str = "1,3.2,41.5,是\n2,2.7,38,否\n3,1.9,52,否\n";

fn names(table: &Table) -> Vec<&str> {
    table.columns().map(|column| column.name()).collect()
}

/// The names over [`BODY`], which must be read whole and with a note.
#[track_caller]
fn names_of(above: &str, below: &str) -> String {
    let table = parse(format!("{above}\n{BODY}{below}")).unwrap();
    assert_eq!(table.columns().nth(1).unwrap().numbers().unwrap(), [3.2, 2.7, 1.9]);
    assert!(!table.notes().is_empty());
    names(&table).join(",")
}

#[test]
fn a_row_of_units_is_not_data() {
    for units in
        [",MPa,m,", "/,（Mpa）,[m],/", "单位,MPa,米,(是/否)", "-,/MPa,/m,-", "序号,MPa,m,突水"]
    {
        assert_eq!(names_of(&format!("序号,水压,厚度,突水\n{units}"), ""), "序号,水压,厚度,突水");
    }
    let table = parse(format!("id,p,z,y\n,,m,\n{BODY}")).unwrap();
    assert_eq!(Vec::from_iter(table.columns().map(|c| c.unit())), [None, None, Some("m"), None]);
}

#[test]
fn an_unusual_unit_is_never_lost() {
    assert_eq!(names_of("id,p,q,y\n,kPa,L/(s·m),", ""), "id,p(kPa),q(L/(s·m)),y");
    assert_eq!(names_of("id,p_kpa,q (ft),y\n,kPa,ft,", ""), "id,p_kpa,q (ft),y");
    assert_eq!(names_of("id,p,q,y\n,MPa,lugeon,", ""), "id,p,q lugeon,y");
}

#[test]
fn names_may_take_several_rows() {
    for (above, joined) in [
        ("某矿案例\n序号,影响因素,,突水\n,水压,厚度,", "序号,水压,厚度,突水"),
        ("序号,影响因素,,突水\n,水压,厚度,\n,MPa,m,", "序号,水压,厚度,突水"),
        ("序号,含水层,隔水层,突水\n,水压,厚度,", "序号,含水层水压,隔水层厚度,突水"),
        ("Exported,Mine A,,\nid,m,d,y", "id,m,d,y"),
    ] {
        assert_eq!(names_of(above, ""), joined);
    }
    let grouped = parse("hole,Upper,,Lower,\nhole,P,M,P,M\nA,1.5,40,2.5,70\nB,1.4,42,2.6,75\n");
    assert_eq!(names(&grouped.unwrap()), ["hole", "Upper P", "Upper M", "Lower P", "Lower M"]);
}

#[test]
fn a_first_case_with_stray_words_is_not_taken_for_names() {
    for first in ["0,m,m,是", "A,未见,未见,是", "A,m,-,是", ",3 MPa,m,"] {
        let table = parse(format!("id,p,q,y\n{first}\n{BODY}")).unwrap();
        assert_eq!(table.row_count(), 4, "{first}");
        assert!(table.column("p").unwrap().numbers().is_err());
    }
    let bilingual =
        parse(format!("序号,水压,厚度,突水\nid,pressure,thickness,inrush\n{BODY}")).unwrap();
    let error = bilingual.column("水压").unwrap().numbers().unwrap_err();
    assert!(error.to_string().contains("second row of names"));
}

#[test]
fn remarks_summaries_and_repeated_names_are_skipped() {
    for below in [
        "注：1. 来自某矿\n2. 已核对\n",
        "合 计,7.8,131.5,\n制表：甲,,审核：乙,\n",
        "Source: the mine,,,",
        "id,p,q,y",
    ] {
        assert_eq!(names_of("id,p,q,y", below), "id,p,q,y");
    }
    assert!(parse(format!("id,p,q,y\n{BODY}Note: x\n{BODY}")).is_err());
}

#[test]
fn spellings_that_look_alike_are_alike() {
    for (one, other) in [
        ("Gre\u{300}s", "GRÈS"),
        ("水压（ＭＰａ）", "水压(MPa)"),
        ("水压\u{200b}", "水压"),
        ("\u{2f54}压", "水压"),
        ("Ⅱ类", "II类"),
        ("area\u{3000}㎡", "area_m2"),
    ] {
        assert_eq!(fold_name(one), fold_name(other));
    }
    let table = parse("e\u{301},b\n3.2\u{200b},x\nＮ／Ａ,y\n\u{1a}").unwrap();
    let values = table.column("É").unwrap().numbers().unwrap();
    assert!(values[0] == 3.2 && values[1].is_nan());
}
