use inrush_fault::risk_map::rules::{Fracture, Rules};
use inrush_fault::risk_map::{Axis, Bounds, Point, RiskMap, RiskMapBuilder};

const PLACE: &str = "Coordinates and columns";
const MINING: &str = "Values for the whole mine (a working's own properties come first)";
const RULES: &str = "Rules (check them against those in force)";

#[derive(clap::Args)]
pub struct Settings {
    /// Side of a cell [default: 5, or up to 25 on a large map]
    #[arg(long, value_name = "M", help_heading = PLACE)]
    cell: Option<f64>,
    /// Ground to map [default: the boreholes and what lies near them]
    #[arg(long, value_name = "WEST,SOUTH,EAST,NORTH", value_parser = four, allow_hyphen_values = true, help_heading = PLACE)]
    extent: Option<[f64; 4]>,
    /// What x is where the numbers do not show it: easting or northing [default: easting]
    #[arg(long, value_name = "AXIS", help_heading = PLACE)]
    x_axis: Option<Axis>,
    /// The same for GeoJSON and DXF files alone, if they differ from the borehole table
    #[arg(long, value_name = "AXIS", help_heading = PLACE)]
    layer_x_axis: Option<Axis>,
    /// Coordinate system to name in the exports, such as EPSG:4527; nothing is converted
    #[arg(long, value_name = "NAME", help_heading = PLACE)]
    crs: Option<String>,
    /// Read a column, property or model factor under a usual name, as in water_pressure_mpa=P; may be repeated
    #[arg(long, value_name = "NAME=HEADER", value_parser = pair, help_heading = PLACE)]
    column: Vec<(String, String)>,

    /// Mining height, for the pillar
    #[arg(long, value_name = "M", help_heading = MINING)]
    mining_height: Option<f64>,
    /// Tensile strength of the coal, for the pillar
    #[arg(long, value_name = "MPA", help_heading = MINING)]
    coal_tensile: Option<f64>,
    /// Measured depth to which mining fractures the floor; it overrides the formula
    #[arg(long, value_name = "M", help_heading = MINING)]
    fracture_depth: Option<f64>,
    /// Depth of the seam, for the fractures
    #[arg(long, value_name = "M", help_heading = MINING)]
    depth: Option<f64>,
    /// Dip of the seam, for the fractures
    #[arg(long, value_name = "DEGREES", help_heading = MINING)]
    dip: Option<f64>,
    /// Width of a face, for the fractures outside the planned faces
    #[arg(long, value_name = "M", help_heading = MINING)]
    face_width: Option<f64>,
    /// Width of a roadway, for its floor
    #[arg(long, value_name = "M", help_heading = MINING)]
    roadway_width: Option<f64>,
    /// Tensile strength of the floor under a roadway
    #[arg(long, value_name = "MPA", help_heading = MINING)]
    floor_tensile: Option<f64>,
    /// Unit weight of the floor under a roadway, such as 0.025
    #[arg(long, value_name = "MN_PER_M3", help_heading = MINING)]
    floor_unit_weight: Option<f64>,
    /// Any other factor of the model, as a number or a category; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = pair, help_heading = MINING)]
    value: Vec<(String, String)>,

    /// Highest T allowed
    #[arg(long, value_name = "MPA_PER_M", default_value_t = Rules::default().limits.ordinary_mpa_per_m, help_heading = RULES)]
    limit: f64,
    /// Highest T allowed in intact ground
    #[arg(long, value_name = "MPA_PER_M", default_value_t = Rules::default().limits.intact_mpa_per_m, help_heading = RULES)]
    intact_limit: f64,
    /// How far beyond every band ground must be to count as intact
    #[arg(long, value_name = "M", default_value_t = RiskMap::builder().intact_clearance_m, help_heading = RULES)]
    intact_clearance: f64,
    /// How far a structure may be from where it is drawn
    #[arg(long, value_name = "M", default_value_t = RiskMap::builder().location_error_m, help_heading = RULES)]
    location_error: f64,
    /// Safety factor K of the pillar, from 2 to 5
    #[arg(long, value_name = "K", default_value_t = Rules::default().pillar.safety_factor, help_heading = RULES)]
    pillar_factor: f64,
    /// Narrowest pillar
    #[arg(long, value_name = "M", default_value_t = Rules::default().pillar.minimum_m, help_heading = RULES)]
    min_pillar: f64,
    /// Other terms for the depth of fractures, A·depth + B·dip + C·width + D
    #[arg(long, value_name = "A,B,C,D", value_parser = four, help_heading = RULES)]
    fracture_formula: Option<[f64; 4]>,
    /// How far from a borehole a cell can pass [default: twice their spacing, within 200 to 500]
    #[arg(long, value_name = "M", help_heading = RULES)]
    borehole_reach: Option<f64>,
    /// Radius within which faults count for the density and the model
    #[arg(long, value_name = "M", default_value_t = RiskMap::builder().fault_reach_m, help_heading = RULES)]
    fault_reach: f64,
    /// Throw that the model is given where a fault's is unknown
    #[arg(long, value_name = "M", default_value_t = RiskMap::builder().unknown_throw_m, help_heading = RULES)]
    unknown_throw: f64,
    /// Most boreholes to suggest
    #[arg(long, value_name = "COUNT", default_value_t = RiskMap::builder().suggestions, help_heading = RULES)]
    suggest: usize,
}

impl Settings {
    pub fn builder(self) -> RiskMapBuilder {
        let mut builder = RiskMap::builder()
            .rules(self.rules())
            .cell_m(self.cell)
            .x_axis(self.x_axis)
            .layer_x_axis(self.layer_x_axis)
            .borehole_reach_m(self.borehole_reach)
            .intact_clearance_m(self.intact_clearance)
            .location_error_m(self.location_error)
            .fault_reach_m(self.fault_reach)
            .unknown_throw_m(self.unknown_throw)
            .suggestions(self.suggest);
        let bounds = |[west, south, east, north]: [f64; 4]| Bounds {
            min: Point::new(west, south),
            max: Point::new(east, north),
        };
        (builder.crs, builder.extent) = (self.crs, self.extent.map(bounds));
        let named = [
            ("mining_height_m", self.mining_height),
            ("coal_tensile_mpa", self.coal_tensile),
            ("fracture_depth_m", self.fracture_depth),
            ("depth_m", self.depth),
            ("coal_dip_deg", self.dip),
            ("face_width_m", self.face_width),
            ("roadway_width_m", self.roadway_width),
            ("floor_tensile_mpa", self.floor_tensile),
            ("floor_unit_weight_mn_m3", self.floor_unit_weight),
        ];
        builder
            .values
            .extend(named.into_iter().filter_map(|(name, value)| Some((name.into(), value?))));
        for (name, text) in self.value {
            builder = match text.parse() {
                Ok(number) => builder.value(name, number),
                Err(_) => builder.category(name, text),
            };
        }
        self.column
            .into_iter()
            .fold(builder, |builder, (name, header)| builder.column(name, header))
    }

    fn rules(&self) -> Rules {
        let mut rules = Rules::default();
        (rules.limits.ordinary_mpa_per_m, rules.limits.intact_mpa_per_m) =
            (self.limit, self.intact_limit);
        (rules.pillar.safety_factor, rules.pillar.minimum_m) =
            (self.pillar_factor, self.min_pillar);
        if let Some([per_depth, per_degree_m, per_width, offset_m]) = self.fracture_formula {
            rules.fracture = Fracture { per_depth, per_degree_m, per_width, offset_m };
        }
        rules
    }
}

fn four(text: &str) -> Result<[f64; 4], &'static str> {
    let numbers: Option<Vec<f64>> =
        text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or("give four numbers with commas between them")
}

fn pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("give a name, `=` and its value")?;
    Ok((name.into(), value.into()))
}
