use base64::prelude::{BASE64_STANDARD, Engine};
use inrush_fault_core::geometry::{Bounds, Point, Shape};
use inrush_fault_report::{
    Chart, Colour, Map, MapLayer, Page, Ramp, Raster, Style, Table, number, percent,
};
use ndarray::{Array2, array};

fn district() -> Bounds {
    Bounds { min: Point::new(39_500_000.0, 4e6), max: Point::new(39_501_440.0, 4_001_000.0) }
}

fn after<'a>(text: &'a str, start: &str) -> &'a str {
    text.split_once(start).unwrap().1.split('\'').next().unwrap()
}

#[test]
fn text_stays_text_wherever_it_goes() {
    let odd = "<script>'\"&\u{1}";
    let (centre, ink) = (district().centre(), Style::line(Colour::INK, 1.0));
    let raster = Raster::new(array![[1.0]].view(), Ramp::Heat.over(0.0, 1.0), Point::new);
    let layer = MapLayer::new(odd).raster(odd, raster).shapes(odd, ink, [Shape::Point(centre)]);
    let mut page = Page::new(odd);
    page.heading(odd).subheading(odd).paragraph(odd).warning(odd).list([odd]).facts([(odd, odd)]);
    page.table(Table::new([odd]).row([odd]));
    page.figure(Map::grid(district(), odd, odd).layer(layer.labels([(centre, odd)])).figure(), odd);
    page.figure(Chart::new(odd, odd).line(odd, ink, [(0.0, 1.0)]).figure(), odd);
    let html = page.html();
    assert!(!html.contains("<script") && !html.contains('\u{1}'));
    assert_eq!(html.matches("&lt;script&gt;&#39;&quot;&amp; ").count(), 22);
}

#[test]
fn a_plan_has_north_up_and_a_true_scale_bar() {
    let Bounds { min, .. } = district();
    let north_east = Shape::Line(vec![min, Point::new(min.x + 200.0, min.y + 100.0)]);
    let layer = MapLayer::new("a").shapes("", Style::line(Colour::INK, 1.0), [north_east]);
    let svg = Map::plan(district()).layer(layer).figure().svg();
    assert!(svg.contains("l100 -50'") && svg.contains(">200 m<"));
    assert!(after(&svg, "class='scale-bar' d='").contains("h100.0v"));
}

#[test]
fn a_raster_keeps_its_order_and_leaves_gaps_clear() {
    let values = array![[0.0f32, f32::NAN], [5.0, 0.5]];
    let raster = Raster::new(values.view(), Ramp::Grey.over(0.0, 1.0), Point::new);
    let svg = Map::plan(district()).backdrop(MapLayer::new("a").raster("b", raster)).figure().svg();
    let bytes = BASE64_STANDARD.decode(after(&svg, "base64,")).unwrap();
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut pixels = [0; 16];
    decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!((&pixels[..4], pixels[7], &pixels[8..12]), (&[255; 4][..], 0, &[0, 0, 0, 255][..]));
}

#[test]
fn hidden_layers_are_in_the_page_and_not_in_the_picture() {
    let layer = MapLayer::new("Names").labels([(district().centre(), "ZK7")]).hidden();
    let figure = Map::plan(district()).layer(layer).figure();
    assert!(!figure.svg().contains("ZK7"));
    let html = Page::new("a").figure(figure, "b").html();
    assert!(html.contains("ZK7") && html.contains("type='checkbox'"));
}

#[test]
fn empty_and_impossible_data_still_draw() {
    for value in [0.0, f64::NAN, f64::INFINITY, f64::MAX] {
        let (point, ink) = (Point::new(value, -value), Style::line(Colour::INK, 1.0));
        let scale = Ramp::Viridis.over(value, value);
        let raster = Raster::new(Array2::<f64>::zeros((0, 3)).view(), scale, Point::new);
        let layer = MapLayer::new("a").raster("b", raster).labels([(point, "c")]);
        assert!(
            Map::plan(Bounds { min: point, max: point })
                .layer(layer)
                .figure()
                .svg()
                .contains("</svg>")
        );
        assert!(!Chart::new("x", "y").line("", ink, [(value, 1.0)]).figure().svg().contains("NaN"));
    }
}

#[test]
fn rounding_never_turns_some_into_none() {
    assert_eq!([0.0, 0.001, 0.5, 0.999, 1.0].map(percent), ["0%", "<1%", "50%", ">99%", "100%"]);
    assert_eq!([-0.001, f64::NAN, -1.26].map(|value| number(value, 1)), ["0.0", "–", "-1.3"]);
}

#[test]
fn names_in_backticks_are_set_as_code_and_stay_text() {
    let quoted = "took `<b>` and `水压` for 3` pipes";
    let html = Page::new("Title").paragraph(quoted).warning(quoted).list([quoted]).html();
    assert_eq!(
        html.matches("took <code>&lt;b&gt;</code> and <code>水压</code> for 3` pipes").count(),
        3
    );
}
