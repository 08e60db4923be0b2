use inrush_fault_io::TableReader;
use inrush_fault_water_inrush::{CaseReader, Folds, InrushModel};

#[test]
fn the_evaluation_warns_of_a_giveaway_and_keeps_text_as_text() {
    let rows = (0..30).map(|case| {
        format!("{}.5,{},{}\n", case % 2 * 90 + case, case % 7, ["dry", "<b>wet"][case % 2])
    });
    let text = format!("<script>inflow,dip,outcome\n{}", rows.collect::<String>());
    let table = TableReader::default().parse("cases.csv", text.as_bytes()).unwrap();
    let cases = CaseReader::new("outcome").positive(["<b>wet"]).read(&table).unwrap();
    let evaluation = InrushModel::builder().cross_validate(&cases, &Folds::stratified(2)).unwrap();

    let html = inrush_fault_report::evaluation(&evaluation, "<i>.csv");
    assert!(
        html.contains("<aside><code>&lt;script&gt;inflow</code> alone tells")
            && !html.contains('`')
    );
    assert!(["<script", "<b>", "<i>"].iter().all(|tag| !html.contains(tag)));
    assert!(html.contains("was not computed") && html.contains("does not mean safe"));
    assert_eq!(html.matches("<figure").count(), 2);
}
