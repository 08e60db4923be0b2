use inrush_fault_water_inrush::coefficient::{Rule, Verdict};
use inrush_fault_water_inrush::{CaseReader, Cases, Encoder, Error, Folds};

use crate::{history, table};

fn labelled(labels: &[&str], reader: CaseReader) -> Result<Cases, Error> {
    let rows = labels.iter().zip(0..).map(|(label, row)| format!("{row}.5,{label}\n"));
    reader.read(&table(&format!("x,y\n{}", rows.collect::<String>())))
}

#[test]
fn labels_and_categories_match_whatever_their_unicode_form() {
    let text =
        "rock,a,inrush\nGrès,1.5,yes\ngre\u{300}s,2.5,ＹＥＳ．\nｓｈａｌｅ,0.5,no\nshale,0.7,ｎｏ";
    let table = inrush_fault_io::TableReader::default().parse("t.csv", text.as_bytes()).unwrap();
    let cases = CaseReader::new("Ｉｎｒｕｓｈ").read(&table).unwrap();
    assert_eq!(cases.classes(), [1, 1, 0, 0]);
    assert_eq!(cases.values().column(0).to_vec(), [0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn the_usual_spellings_name_the_hazard_even_when_it_is_the_majority() {
    for [yes, no] in [
        ["1", "0"],
        ["1.0", "-1"],
        ["Yes", "no"],
        ["TRUE", "false"],
        ["是", "否"],
        ["突水", "未突水"],
        ["inrush", "stable"],
    ] {
        let cases = labelled(&[yes, yes, no, yes], CaseReader::new("y")).unwrap();
        assert_eq!(cases.classes(), [1, 1, 0, 1]);
        assert_eq!(cases.schema().classes, [no, yes]);
    }
}

#[test]
fn other_spellings_are_never_guessed_from_the_counts() {
    for [many, few] in [["a", "b"], ["1", "2"], ["inrush", "large inrush"], ["no", "maybe"]] {
        let labels = [many, many, many, few];
        assert!(matches!(
            labelled(&labels, CaseReader::new("y")),
            Err(Error::UnknownHazard { .. })
        ));
        assert_eq!(
            labelled(&labels, CaseReader::new("y").positive([many])).unwrap().classes(),
            [1, 1, 1, 0]
        );
    }
}

#[test]
fn grades_are_classes_unless_some_are_named_as_the_hazard() {
    let grades = ["-1", "0", "1"].repeat(2);
    assert_eq!(labelled(&grades, CaseReader::new("y")).unwrap().class_counts(), [2, 2, 2]);
    assert_eq!(
        labelled(&grades, CaseReader::new("y").positive(["0", "1"])).unwrap().class_counts(),
        [2, 4]
    );
    assert!(
        labelled(&grades, CaseReader::new("y").positive(["2"]))
            .unwrap_err()
            .to_string()
            .contains("never holds `2`")
    );
}

#[test]
fn a_slip_in_a_label_or_a_number_is_reported_by_row() {
    for slip in ["yse", ""] {
        let error = labelled(&["yes", "no", slip, "yes", "no"], CaseReader::new("y")).unwrap_err();
        assert!(error.to_string().contains("row 4, column `y`"), "{error}");
    }
    let error = CaseReader::new("y").read(&table("x,y\n1.5,0\nhigh,1\n2.5,1\n")).unwrap_err();
    assert!(error.to_string().contains("row 3, column `x`"));
}

#[test]
fn ids_and_groups_are_not_learned_from_and_idle_columns_are_dropped() {
    let cases = CaseReader::new("outcome").group("mine").read(&history()).unwrap();
    assert!(cases.schema().factors.iter().all(|factor| !["face", "mine"].contains(&&*factor.name)));
    assert_eq!(cases.ids()[2], "W2");
    // Pressure, thickness, dip, three rocks and grouting; not the copy or the constant seam.
    assert_eq!(Encoder::fit(&cases).unwrap().width(), 7);
}

#[test]
fn ids_are_found_by_name_or_content() {
    let rows = (1..30)
        .filter(|case| case % 9 != 0)
        .map(|case| format!("{case},{0},{0},{1:03},{0},{2}\n", case * case, case * 7, case % 2));
    let cases = CaseReader::new("y")
        .read(&table(&format!("record,CaseID,钻孔号,hole,FLUID,y\n{}", rows.collect::<String>())))
        .unwrap();
    assert_eq!(
        Vec::from_iter(cases.schema().factors.iter().map(|factor| &*factor.name)),
        ["FLUID"]
    );
}

#[test]
fn spellings_of_a_category_are_merged_or_pointed_out() {
    let cases =
        CaseReader::new("y").read(&table("rock,y\nshale,0\nShale.,1\nshale,0\nshael,1\n")).unwrap();
    assert_eq!(cases.schema().factors[0].categories, ["shael", "shale"]);
    assert!(cases.notes().iter().any(|note| note.ends_with("spelling: shael")));
}

#[test]
fn yes_is_not_taken_for_the_hazard_in_a_column_that_says_safe() {
    for name in ["is_safe", "no_inrush", "是否安全"] {
        let cases = CaseReader::new(name).read(&table(&format!("x,{name}\n1.5,yes\n2.5,no\n")));
        assert!(matches!(cases, Err(Error::UnknownHazard { .. })));
    }
}

#[test]
fn the_coefficient_is_found_under_chinese_headers() {
    let faces = table("含水层厚度(m),水压（MPa）,隔水层厚度/m\n99,3.2,40\n");
    approx::assert_relative_eq!(Rule::default().apply(&faces).unwrap().unwrap()[0].value, 0.08);
}

#[test]
fn a_symbol_may_stand_between_a_name_and_its_unit() {
    let faces = table("隔水层厚度M/m,水压 P/MPa\n40,3.2\n");
    approx::assert_relative_eq!(Rule::default().apply(&faces).unwrap().unwrap()[0].value, 0.08);
}

#[test]
fn a_row_of_units_shows_p_and_m_and_the_model_remembers_them() {
    let past = table("水压,隔水层厚度,突水\nMPa,m,\n3.2,40,1\n1.1,45,0\n");
    assert_eq!(Rule::default().not_computed(&past), None);
    let cases = CaseReader::new("突水").read(&past).unwrap();
    let planned = cases.schema().rule.apply(&table("水压,隔水层厚度\n3.2,40\n")).unwrap();
    assert_eq!(planned.unwrap()[0], cases.coefficients().unwrap()[0]);
}

#[test]
fn a_unit_is_never_guessed_and_the_aquifer_is_never_the_aquiclude() {
    let advice = |header: &str| {
        let cases = table(&format!("{header},突水\n3.2,40,1\n1.1,45,0\n"));
        CaseReader::new("突水").read(&cases).unwrap().why_no_coefficients().unwrap()
    };
    let bare = advice("水压,隔水层厚度");
    assert!(bare.contains("--pressure \"水压\"") && bare.contains("--thickness \"隔水层厚度\""));
    for header in
        ["水压(kPa),隔水层厚度(m)", "水压(MPa),隔水层厚度(mm)", "水压(MPa),隔水层厚度(cm)"]
    {
        assert_eq!(advice(header).matches(" give --").count(), 1, "{header}");
    }
    let aquifer = advice("水压(MPa),含水层厚度(m)");
    assert!(aquifer.contains("`含水层厚度(m)` is the aquifer's") && !aquifer.contains(" give --"));
}

#[test]
fn no_split_parts_a_group() {
    let cases = CaseReader::new("outcome").group("mine").read(&history()).unwrap();
    for split in cases.splits(&Folds::stratified(3).repeats(4)).unwrap() {
        assert!(
            split.test.iter().all(|test| split.train.iter().all(|train| train % 5 != test % 5))
        );
    }
}

#[test]
fn the_limit_is_relaxed_only_where_the_floor_is_declared_intact() {
    let faces = table(
        "water_pressure_mpa,aquiclude_thickness_m,floor_intact\n3.2,40,\n3.2,40,是\n2.4,40,no\n,40,yes\n1,0,yes\n",
    );
    let coefficients = Rule::default().apply(&faces).unwrap().unwrap();
    approx::assert_relative_eq!(coefficients[0].value, 0.08);
    let verdicts: Vec<Verdict> = coefficients.iter().map(|t| t.verdict()).collect();
    assert_eq!(
        verdicts,
        [Verdict::Exceeded, Verdict::Within, Verdict::Within, Verdict::Unknown, Verdict::Exceeded]
    );
    assert_eq!(
        Rule::default().apply(&table("water_pressure_mpa,aquifer_thickness_m\n3,40\n")).unwrap(),
        None
    );
}

#[test]
fn a_column_that_gives_the_label_away_is_pointed_out() {
    let rows = (0..60).map(|case| match case % 3 {
        0 => format!("{},{},flooded,1\n", case * 7 % 23, 100 + case),
        _ => format!("{},,{},0\n", case * 7 % 23, ["mined", "planned"][case % 2]),
    });
    let cases = CaseReader::new("y")
        .read(&table(&format!("dip,inflow,state,y\n{}", rows.collect::<String>())))
        .unwrap();
    assert_eq!(
        Vec::from_iter(cases.giveaways().into_iter().map(|found| found.factor)),
        ["inflow", "state"]
    );
}
