//! Horizon files of each format give the same times.

use inrush_fault_seismic::ndarray::{Array2, Array3, indices};
use inrush_fault_seismic::{Axis, Error, Grid, Horizon, PickReader, Point, Role, Survey, TimeAxis};

use crate::fixtures::*;

pub const SHAPE: (usize, usize) = (6, 8);

pub fn small_survey() -> Survey {
    survey(SHAPE, TimeAxis::new(300.0, 2.0, 100), |_, _, time| time.sin())
}

/// A plane, so that a grid of it interpolates exactly.
fn time_at(place: Point) -> f64 {
    400.0 + 0.25 * (place.x - 500_000.0) + 0.125 * (place.y - 4_100_000.0)
}

fn expected() -> Array2<f32> {
    Array2::from_shape_fn(SHAPE, |(row, column)| time_at(centre(row as f64, column as f64)) as f32)
}

/// A line for each bin, with its values in place of `{il}`, `{xl}`, `{x}`, `{y}`, `{ms}` and `{s}`.
fn rows(pattern: &str) -> String {
    let line = |(row, column): (usize, usize)| {
        let (place, time) =
            (centre(row as f64, column as f64), f64::from(expected()[(row, column)]));
        let values = [
            ("{il}", 100.0 + row as f64),
            ("{xl}", 200.0 + 2.0 * column as f64),
            ("{x}", place.x),
            ("{y}", place.y),
            ("{ms}", time),
            ("{s}", time / 1000.0),
        ];
        values.iter().fold(format!("{pattern}\n"), |line, (name, value)| {
            line.replace(name, &value.to_string())
        })
    };
    indices(SHAPE).into_iter().map(line).collect()
}

fn zmap() -> String {
    let node = |(east, south): (usize, usize)| {
        format!(
            " {:14.4}\n",
            time_at(Point::new(499_950.0 + 20.0 * east as f64, 4_100_100.0 - 20.0 * south as f64))
        )
    };
    let header = "! A grid\n@seam HEADER, GRID, 4\n15, 1E+30, , 4, 1\n7, 8, 499950, 500090, 4099980, 4100100\n0., 0., 0.\n@\n";
    header.to_string() + &indices((8, 7)).into_iter().map(node).collect::<String>()
}

/// One horizon, as each package and spreadsheet writes it.
pub fn exports() -> Vec<String> {
    vec![
        rows("{il} {xl} {ms}"),
        rows("{x}\t{y}\t{s}"),
        rows("  {il}   {xl}  -{ms}"),
        rows("{il},{xl},{x},{y},-{s}"),
        rows("{x} {y} {il} {xl} {ms}"),
        rows("{x} {y} {ms} {xl} {il}"),
        rows("39{x} {y} {ms}"),
        rows("{y} 20{x} {ms}"),
        rows("{il};{xl};{ms}").replace('.', ","),
        format!("Seam 3\n\nTWT (ms),Xline,Inline\n{}", rows("{ms},{xl},{il}")),
        format!("线号,道号,双程时间\r\n{}", rows("{il},{xl},{ms}\r")),
        format!("inline,crossline,time\n,,s\n{}", rows("{il},{xl},{s}")),
        format!("CROSSLINE_3D,INLINE_3D,seam\n{}", rows("{xl},{il},{ms}")),
        format!("CDP号 测线号 T0\n{}", rows("{xl} {il} {ms}")),
        format!("X Y T0\n{}", rows("{y} {x} {ms}")),
        format!(
            "# 1: Inline\n# 2: Crossline\n# 3: Z\n# - - - - - - - - - -\n{}",
            rows("{il}\t{xl}\t{ms}")
        ),
        format!(
            "# \"X\"\t\"Y\"\t\"Z\"\t\"Amplitude\"\n# - - - - -\n{}",
            rows("{x}\t{y}\t{ms}\t0.5")
        ),
        format!(
            "# X\tY\tZ\n# - - -\n{}",
            rows("{x}\t{y}\t{ms}").replace("4100", "4 100 ").replace("4099", "4 099 ")
        ),
        rows("\"Seam 3\"\t{x}\t{y}\t{il}\t{xl}\t{ms}"),
        rows("INLINE :   {il} XLINE :   {xl}   {x}  {y}   {ms}"),
        format!(
            "PROFILE Seam   TYPE 1  5 By Hand  ms\nSNAPPING PARAMETERS 5 1 2\n{}EOD\n",
            rows(" {x} {y} 1 5 {ms} {xl} {xl} {xl} I {il} survey")
        ),
        format!(
            "@File_Version: 4\n@Coordinate_Type_is: 1\n#Horizon_data_domain___-> TIME\n{}EOB\n",
            rows("{il} {xl} {x} {y} {ms}")
        ),
        zmap(),
    ]
}

fn read_with(reader: &PickReader, text: &str) -> Result<Horizon, Error> {
    reader.horizon(file(text.as_bytes()), &small_survey())
}

fn read(text: &str) -> Result<Horizon, Error> {
    read_with(&PickReader::default(), text)
}

#[test]
fn every_export_gives_the_same_times() {
    for text in exports() {
        let horizon = read(&text).unwrap_or_else(|error| panic!("{error}\n{text:.200}"));
        assert!(
            (&horizon.times_ms() - &expected()).iter().all(|miss| miss.abs() < 1e-3),
            "{text:.200}"
        );
        assert!(PickReader::default().recognises(text.as_bytes()), "{text:.200}");
    }
    assert!(!PickReader::default().recognises(b"x,y,water_pressure_mpa\n1,2,3\n"));
}

#[test]
fn null_values_are_gaps() {
    for null in ["1e30", "3.4028235E+38", "-99999", "-9999", "-999.25", "0", "NaN"] {
        let horizon =
            read(&rows("{il} {xl} {ms}").replacen("100 200 400", &format!("100 200 {null}"), 1))
                .unwrap();
        assert_eq!(
            horizon.times_ms().iter().map(|time| time.is_nan()).collect::<Vec<_>>()[..2],
            [true, false],
            "{null}"
        );
    }
}

#[test]
fn an_unknown_null_cannot_outvote_the_picks() {
    // As negative seconds, the second would be within the record.
    for null in ["9999999", "-0.4"] {
        let text: String = rows("{il} {xl} {ms}")
            .lines()
            .map(|row| match row < "102" {
                true => format!("{row}\n"),
                false => format!("{} {null}\n", &row[..7]),
            })
            .collect();
        let horizon = read(&text).unwrap();
        assert_eq!(horizon.times_ms().row(1), expected().row(1));
        assert!(horizon.times_ms().row(4).iter().all(|time| time.is_nan()));
    }
}

#[test]
fn a_column_that_is_named_like_a_depth_is_not_taken_for_the_time() {
    for name in ["3煤底板标高", "埋深", "Seam 3 (m)", "floor_elevation"] {
        assert_refused(read(&format!("x,y,{name}\n{}", rows("{x},{y},-{ms}"))), &["depths"]);
    }
}

#[test]
fn a_horizon_from_elsewhere_or_in_another_unit_shows_both_ranges() {
    assert_refused(
        read(&rows("9{il} {xl} {ms}")),
        &["9100 to 9105", "inlines 100 to 105", "do not overlap"],
    );
    assert_refused(read(&rows("1{x} {y} {ms}")), &["x 1499970 to 1500056", "x 499970 to 500056"]);
    assert_refused(read(&rows("{il} {xl} 1{ms}")), &["1397.5", "300 to 498 ms"]);
    assert_refused(
        read(&format!("inline,crossline,depth_m\n{}", rows("{il},{xl},{ms}"))),
        &["depths", "397.5", "300 to 498 ms"],
    );
    assert_refused(
        read(&format!("inline,crossline,z\n,,m\n{}", rows("{il},{xl},{ms}"))),
        &["depths"],
    );
    assert_refused(
        Horizon::new(expected() / 1000.0).check(&small_survey()),
        &["0.4", "300 to 498 ms"],
    );
}

#[test]
fn what_is_ambiguous_names_the_option_that_settles_it() {
    let swapped = rows("{xl} {il} {ms}");
    assert_refused(read(&swapped), &["swapped", "--horizon-columns"]);
    let by_columns = PickReader {
        columns: Some(vec![Role::Crossline, Role::Inline, Role::Time]),
        ..PickReader::default()
    };
    assert_eq!(read_with(&by_columns, &swapped).unwrap().times_ms(), expected());
    let two = rows("top {il} {xl} 350") + &rows("seam {il} {xl} {ms}");
    assert_refused(read(&two), &["`top`, `seam`", "--horizon-name"]);
    assert_eq!(
        read_with(&PickReader { name: Some("Seam".into()), ..PickReader::default() }, &two)
            .unwrap()
            .times_ms(),
        expected()
    );
    assert_refused(
        read(&(rows("{il} {xl} 350") + &rows("{il} {xl} {ms}"))),
        &["more than one time"],
    );
}

#[test]
fn damage_is_reported_by_row() {
    let text = rows("{il} {xl} {ms}");
    assert_refused(read(&text.replacen("100 204", "100 2O4", 1)), &["row 3", "2O4"]);
    assert_refused(read(&format!("{text}105 216\n")), &["row 49"]);
    assert_refused(read(&zmap()[..400]), &["truncated"]);
    assert_refused(read(&zmap().replace("7, 8,", "2000000000, 2000000000,")), &["truncated"]);
    assert!(read("").is_err() && read("no numbers here\n").is_err());
}

#[test]
fn a_coarse_horizon_is_filled_in_with_a_note() {
    let coarse: String =
        rows("{il} {xl} {ms}").lines().step_by(2).map(|line| format!("{line}\n")).collect();
    let horizon = read(&coarse).unwrap();
    assert_eq!(horizon.times_ms()[(2, 3)], expected()[(2, 3)]);
    assert!(
        horizon.times_ms()[(2, 7)].is_nan() && horizon.notes().concat().contains("interpolated")
    );
}

#[test]
fn a_2d_horizon_needs_only_trace_numbers() {
    let line = survey((1, 3), TimeAxis::new(300.0, 2.0, 100), |_, _, time| time.sin());
    for text in ["200 400\n202 401\n204 402\n", "CDP,time\n200,400\n202,401\n204,402\n"] {
        assert_eq!(
            Horizon::read(file(text.as_bytes()), &line).unwrap().times_ms().as_slice().unwrap(),
            [400.0, 401.0, 402.0]
        );
    }
}

#[test]
fn swapped_line_numbers_are_refused_though_most_fall_on_the_survey() {
    let grid = Grid::new(Axis::new(1, 1, 10), Axis::new(1, 1, 12));
    let survey =
        Survey::from_cube(grid, TimeAxis::new(300.0, 2.0, 100), Array3::zeros((10, 12, 100)))
            .unwrap();
    let text: String =
        indices((12, 10)).into_iter().map(|(a, b)| format!("{} {} 400\n", a + 1, b + 1)).collect();
    assert_refused(Horizon::read(file(text.as_bytes()), &survey), &["swapped"]);
}

#[test]
fn a_long_horizon_is_read_whole_around_comments_gaps_and_odd_rows() {
    let (shape, time) = ((150, 200), TimeAxis::new(300.0, 100.0, 3));
    let survey = survey(shape, time, |_, _, time| time);
    let truth = |(row, column): (usize, usize)| 320.0 + row as f32 + column as f32 / 256.0;
    for gap in [" ", ",", "\t", " ; "] {
        let line = |bin @ (row, column): (usize, usize)| {
            let (place, ms) =
                (format!("{}{gap}{}{gap}", 100 + row, 200 + 2 * column), f64::from(truth(bin)));
            match (row * 200 + column) % 1009 {
                300 => format!("# a remark\n\n{place}{ms}\n"),
                400 => format!("{place}\"{ms}\"\n"),
                500 => format!("  {place}{ms:e}  \r\n"),
                _ if bin == (140, 7) => format!("{place}-999.25\n"),
                _ => format!("{place}{ms}\n"),
            }
        };
        let text: String = indices(shape).into_iter().map(line).collect();
        let read = |text: &str| PickReader::default().horizon(file(text.as_bytes()), &survey);
        assert!(PickReader::default().recognises(text.as_bytes()));
        for (bin, &found) in read(&text).unwrap().times_ms().indexed_iter() {
            assert!(if bin == (140, 7) { found.is_nan() } else { found == truth(bin) }, "{bin:?}");
        }
        let last = format!("row {}", text.lines().count() + 1);
        assert_refused(read(&format!("{text}1{gap}2\n")), &[&last, "2 values"]);
        assert_refused(read(&format!("{text}1{gap}2{gap}3{gap}4\n")), &[&last, "4 values"]);
        for word in ["inf", "4x", "1e", "1-2"] {
            assert_refused(read(&format!("{text}1{gap}2{gap}{word}\n")), &[&last, word]);
        }
    }
}

#[test]
fn a_null_line_number_does_not_swap_lines_and_coordinates() {
    let text = rows("{il} {xl} {x} {y} {ms}").replacen("100 200 ", "1e30 1e30 ", 1);
    let summary = PickReader::default().read(file(text.as_bytes())).unwrap().summary();
    assert_eq!(summary.inlines, Some((100.0, 105.0)));
}
