use std::fs;

use inrush_fault_io::{Error, Outputs, write_atomic};

#[test]
fn a_job_that_fails_part_way_leaves_the_earlier_result_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let result = folder.path().join("result.csv");
    write_atomic(&result, "earlier").unwrap();

    let mut outputs = Outputs::default();
    outputs.stage(&result, "later").unwrap();
    assert!(outputs.stage(result.join("impossible.csv"), "x").is_err());
    drop(outputs);
    assert_eq!(fs::read_to_string(&result).unwrap(), "earlier");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn no_name_of_an_input_or_of_another_output_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    write_atomic(at("sub/cases.csv"), "cases").unwrap();
    fs::hard_link(at("sub/cases.csv"), at("link.csv")).unwrap();

    let mut outputs = Outputs::protecting([at("sub/cases.csv")]);
    outputs.stage(at("out.csv"), "x").unwrap();
    for name in [
        "sub/cases.csv",
        "sub/../sub/cases.csv",
        "link.csv",
        "sub/../out.csv",
        "new/../sub/cases.csv",
    ] {
        assert!(matches!(outputs.stage(at(name), "x"), Err(Error::WouldOverwrite(_))), "{name}");
    }
}

#[test]
fn a_read_only_output_stops_a_job_before_any_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["picks.csv", "faults.csv"].map(|name| folder.path().join(name));
    let mut outputs = Outputs::default();
    for path in &paths {
        write_atomic(path, "earlier").unwrap();
        outputs.stage(path, "later").unwrap();
    }
    // Until the commit there is nothing on disk that an interrupted run could leave behind.
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

    let mut permissions = fs::metadata(&paths[1]).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&paths[1], permissions).unwrap();
    let message = outputs.commit().unwrap_err().to_string();
    assert!(message.contains("faults.csv") && message.contains("read-only"), "{message}");
    assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), ["earlier"; 2]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_work() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut places = vec![file.path().join("results/picks.csv")];
    // These systems lock a running program, as Excel locks an open table.
    if cfg!(any(target_os = "linux", windows)) {
        places.push(std::env::current_exe().unwrap());
    }
    for place in places {
        assert!(matches!(Outputs::default().check(&place), Err(Error::Write { .. })), "{place:?}");
    }
}
