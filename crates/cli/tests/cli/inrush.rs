use inrush_fault::io::Table;
use inrush_fault::simulate::cases::CaseSimulator;

use crate::sandbox::Sandbox;

const TRAIN: &str = "inrush train cases.csv --label inrush --out model.json";

/// A folder with 80 simulated cases in `cases.csv`.
fn with_cases() -> Sandbox {
    let (sandbox, table) =
        (Sandbox::new(), CaseSimulator::default().missing_share(0.02).simulate().unwrap());
    sandbox.write("cases.csv", table.to_bytes("cases.csv").unwrap());
    sandbox
}

fn cells(sandbox: &Sandbox, file: &str, column: &str) -> Vec<String> {
    Table::read(sandbox.path(file))
        .unwrap()
        .column(column)
        .unwrap()
        .cells()
        .map(String::from)
        .collect()
}

#[test]
fn predict_keeps_the_input_columns_and_spells_predictions_as_the_labels() {
    let sandbox = with_cases();
    for method in ["ensemble", "paper"] {
        sandbox.ok(&format!("{TRAIN} --method {method}"));
        assert!(
            sandbox
                .ok("inrush predict model.json cases.csv --out out.csv")
                .contains("does not mean safe")
        );
        let header = sandbox.read("cases.csv").lines().next().unwrap().to_string();
        assert!(sandbox.read("out.csv").starts_with(&format!("{header},score,prediction,")));
        let (truth, predicted) =
            (cells(&sandbox, "out.csv", "inrush"), cells(&sandbox, "out.csv", "prediction"));
        assert!(truth.iter().zip(&predicted).filter(|(a, b)| a == b).count() >= 64, "{method}");
    }
}

#[test]
fn a_low_score_never_hides_an_exceeded_limit() {
    let sandbox = with_cases();
    sandbox.ok(TRAIN);
    assert!(
        sandbox
            .ok("inrush predict model.json cases.csv --out out.csv")
            .contains("the limit still applies")
    );
    let [verdicts, alarms] =
        ["coefficient_verdict", "alarm"].map(|name| cells(&sandbox, "out.csv", name));
    assert!(
        verdicts
            .iter()
            .zip(&alarms)
            .all(|(verdict, alarm)| (verdict == "exceeded") == alarm.contains("coefficient"))
    );
}

#[test]
fn a_row_without_p_or_m_never_reads_as_within_the_limit() {
    let sandbox = Sandbox::new();
    let header = "water_pressure_mpa,aquiclude_thickness_m,throw";
    let cases = (0..20)
        .map(|case| format!("1.{},{},{},{}\n", case % 7, 40 + case % 5, case % 2 * 9, case % 2));
    sandbox.write("cases.csv", format!("{header},inrush\n{}", cases.collect::<String>()));
    sandbox.write("faces.csv", format!("{header}\n,42,0\n1.3,,0\n1.3,42,0\n1.3,90,0\n1.3,,-5\n"));
    sandbox.ok(TRAIN);
    let said = sandbox.ok("inrush predict model.json faces.csv --out out.csv");
    assert!(said.contains("not checked against the limit: 3"));
    let unchecked = "not raised (T not computed)";
    assert_eq!(
        cells(&sandbox, "out.csv", "alarm"),
        [
            unchecked,
            unchecked,
            "not raised",
            "not raised (outside experience)",
            "not raised (T not computed; outside experience)"
        ]
    );
}

#[test]
fn a_grade_never_reads_as_no_alarm() {
    let sandbox = Sandbox::new();
    let header = "water_pressure_mpa,aquiclude_thickness_m,throw";
    let case = |case: usize| {
        let grade = ["low", "middling", "high"][case % 3];
        format!("1.{},{},{},{grade}\n", case % 7, 40 + case % 5, case % 3 * 9)
    };
    sandbox
        .write("cases.csv", format!("{header},inrush\n{}", String::from_iter((0..30).map(case))));
    sandbox.write("faces.csv", format!("{header}\n1.3,42,18\n1.3,20,0\n"));
    sandbox.ok(TRAIN);
    sandbox.ok("inrush predict model.json faces.csv --out out.csv");
    assert_eq!(cells(&sandbox, "out.csv", "prediction")[0], "high");
    assert_eq!(cells(&sandbox, "out.csv", "alarm"), ["see prediction", "coefficient"]);
}

#[test]
fn evaluate_gives_text_json_and_a_report() {
    let sandbox = with_cases();
    let evaluate = "inrush evaluate cases.csv --label inrush --repeats 1 --folds 3";
    let text = sandbox.ok(&format!("{evaluate} --report report.html"));
    assert!(
        ["G-mean", "Coefficient T = P/M", "Missed cases", "water_pressure_mpa"]
            .iter()
            .all(|part| text.contains(part))
    );
    assert!(sandbox.read("report.html").contains("<svg"));
    let json = sandbox.json(&format!("{evaluate} --json"));
    assert!(json["g_mean"].as_f64().unwrap() > 0.6 && json["roc_auc"].as_f64().unwrap() > 0.7);
}

#[test]
fn oversample_marks_its_rows_and_train_leaves_them_out() {
    let sandbox = with_cases();
    sandbox.ok("inrush oversample cases.csv --label inrush --out more.csv");
    assert_eq!(
        cells(&sandbox, "more.csv", "synthetic").iter().filter(|mark| *mark == "yes").count(),
        32
    );
    sandbox.ok(TRAIN);
    assert!(
        sandbox.ok("inrush train more.csv --label inrush --out again.json").contains("on 80 cases")
    );
}

#[test]
fn a_gbk_table_with_grades_scores_as_its_clean_twin() {
    let sandbox = Sandbox::new();
    // 大, 小 and 无 in GBK.
    let grades: [&[u8]; 3] = [b"\xb4\xf3", b"\xd0\xa1", b"\xce\xde"];
    let (mut gbk, mut clean) = (b"X1,X2,Y\r\n".to_vec(), "pressure,depth,Y\n".to_string());
    for case in 0..24 {
        let (pressure, depth) =
            (3.0 - f64::from(case % 3) + f64::from(case) / 20.0, 400 + case * 37 % 200);
        gbk.extend(
            [format!("{pressure:.2} ,{depth} ,").as_bytes(), grades[case as usize % 3], b"\r\n"]
                .concat(),
        );
        clean += &format!("{pressure:.2},{depth},{}\n", u8::from(case % 3 < 2));
    }
    sandbox.write("gbk.csv", gbk);
    sandbox.write("clean.csv", clean);
    let [gbk, clean] = [("gbk", "--positive 大,小"), ("clean", "")].map(|(name, options)| {
        sandbox.ok(&format!("inrush train {name}.csv --label Y --out model.json {options}"));
        sandbox.ok(&format!("inrush predict model.json {name}.csv --out out.csv"));
        cells(&sandbox, "out.csv", "score")
    });
    assert_eq!(gbk, clean);
}

#[test]
fn several_classes_get_a_score_each() {
    let sandbox = Sandbox::new();
    let rows = (0..30).map(|case| {
        format!("{},{}\n", case % 3 * 50 + case, ["goaf", "karst", "sandstone"][case % 3])
    });
    sandbox.write("water.csv", format!("sulphate,source\n{}", rows.collect::<String>()));
    sandbox.ok("inrush train water.csv --label source --out model.json");
    sandbox.ok("inrush predict model.json water.csv --out out.csv");
    assert_eq!(cells(&sandbox, "out.csv", "prediction"), cells(&sandbox, "out.csv", "source"));
    assert!(cells(&sandbox, "out.csv", "score_karst")[1].parse::<f64>().unwrap() > 0.5);
}

#[test]
fn mistakes_are_named() {
    let sandbox = with_cases();
    assert!(sandbox.fails(&format!("{TRAIN} --min-recall 0.99")).contains("at least 99"));
    assert!(
        sandbox
            .fails("inrush train cases.csv --label inrush --out cases.csv")
            .contains("overwritten")
    );
    sandbox.write("letters.csv", "x,kind\n1,a\n2,a\n5,b\n");
    assert!(
        sandbox
            .fails("inrush train letters.csv --label kind --out model.json")
            .contains("--positive")
    );
    sandbox.ok(TRAIN);
    sandbox.write("faces.csv", "water_pressure_mpa\n3\n");
    assert!(
        sandbox
            .fails("inrush predict model.json faces.csv --out out.csv")
            .contains("`aquifer_thickness_m`")
    );
    assert!(!sandbox.path("out.csv").exists());
}
