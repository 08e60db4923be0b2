//! What the columns of a file of picks mean.

use std::str::FromStr;

use inrush_fault_io::fold_name;

/// What a column holds. It parses from any header that is recognised, such as `inline` or `twt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The inline number.
    Inline,
    /// The crossline number, or the CDP of a 2D line.
    Crossline,
    /// The easting.
    X,
    /// The northing.
    Y,
    /// Two-way time.
    Time,
    /// Depth or elevation.
    Depth,
    /// The name or number of the horizon or fault.
    Name,
    /// The number of a fault stick.
    Stick,
    /// A fault's throw in metres.
    Throw,
    /// Whether a fault crosses the bin, such as 1 or 0.
    Label,
    /// Something that is not used.
    Skip,
}

/// The headers of each role, without spaces or punctuation. Of two columns, the earlier spelling wins.
const HEADERS: [(Role, &str); 11] = [
    (
        Role::Inline,
        "inline iline il inl inlineno inlinenumber line 主测线 主测线号 线号 纵测线 测线",
    ),
    (
        Role::Crossline,
        "crossline xline xl crl crosslineno crosslinenumber xlineno cdp cmp trace 联络线 联络线号 联络测线 道号 横测线",
    ),
    (Role::X, "x easting east cdpx xm xcoord xcoordinate utmx x坐标 坐标x 东坐标"),
    (Role::Y, "y northing north cdpy ym ycoord ycoordinate utmy y坐标 坐标y 北坐标"),
    (
        Role::Time,
        "timems twtms time twt times twts twowaytime t0 t z zms 时间 双程时间 双程时 双程旅行时",
    ),
    (Role::Depth, "depth depthm zm tvd tvdss elevation elevationm 深度 标高 底板标高"),
    (Role::Name, "faultid fault faultname horizon horizonname name 断层 断层编号 断层名称 层位"),
    (Role::Stick, "stick stickid stickindex sticknumber"),
    (Role::Throw, "throwm throw 落差 断距 断层落差"),
    (Role::Label, "isfault faulted label class 是否断层 标签"),
    (Role::Skip, "skip"),
];

/// The role that a header names, and how far down that role's spellings it is.
fn recognise(header: &str) -> Option<(Role, usize)> {
    header.contains(char::is_alphabetic).then_some(())?;
    let folded = fold_name(header);
    let (name, unit) = folded.split_once(['(', '[', '/']).unwrap_or((&folded, ""));
    let bare = |text: &str| text.replace(|character: char| !character.is_alphanumeric(), "");
    let (name, unit) = (bare(name), bare(unit));
    let find = |name: &str| {
        HEADERS.iter().filter(|(_, spellings)| spellings.contains(name)).find_map(
            |&(role, spellings)| {
                Some((role, spellings.split(' ').position(|spelling| spelling == name)?))
            },
        )
    };
    // `CDP号`, `Xline No.` and `INLINE_3D` rank below the bare spellings.
    let stems = ["no", "nr", "num", "number", "号", "3d"]
        .iter()
        .filter_map(|ending| name.strip_suffix(ending));
    let (role, rank) = find(&name)
        .or_else(|| stems.filter_map(find).map(|(role, rank)| (role, rank + 100)).next())?;
    Some(match (role, unit.as_str()) {
        (Role::Time, "m" | "ft" | "米") => (Role::Depth, rank),
        (Role::Throw, "ms" | "s" | "ft") => (Role::Skip, rank),
        _ => (role, rank),
    })
}

/// The role of each of `headers`. No role but `Skip` is given twice.
pub(super) fn of_headers(headers: &[String]) -> Vec<Role> {
    let found: Vec<_> = headers.iter().map(|header| recognise(header)).collect();
    let mut roles = vec![Role::Skip; headers.len()];
    for (role, _) in HEADERS {
        let ranked = found
            .iter()
            .zip(0..)
            .filter_map(|(found, column)| Some((found.filter(|found| found.0 == role)?.1, column)));
        if let Some((_, column)) = ranked.min() {
            roles[column] = role;
        }
    }
    roles
}

/// Whether a header that is not recognised, such as `3煤底板标高`, speaks of a depth.
pub(super) fn suggests_depth(header: &str) -> bool {
    const WORDS: [&str; 9] = ["depth", "elev", "深", "标高", "高程", "(m)", "[m]", "(ft)", "米"];
    let folded = fold_name(header);
    WORDS.iter().any(|word| folded.contains(word))
        || folded.ends_with("/m")
        || folded.ends_with("_m")
}

/// Whether columns in these roles say where a pick is.
pub(super) fn place(roles: &[Role]) -> bool {
    let has = |role| roles.contains(&role);
    has(Role::Crossline) || has(Role::Inline) || has(Role::X) && has(Role::Y)
}

/// Whether `headers` name columns that say where a pick is.
pub(super) fn locates(headers: &[String]) -> bool {
    place(&of_headers(headers))
}

/// Whether `headers` are those of picks. Boreholes have an x and a y too, but no lines or times.
pub(super) fn are_picks(headers: &[String]) -> bool {
    let roles = of_headers(headers);
    let has = |role| roles.contains(&role);
    has(Role::Inline) && has(Role::Crossline)
        || place(&roles) && (has(Role::Time) || has(Role::Stick))
}

impl FromStr for Role {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        recognise(name).map(|found| found.0).ok_or_else(|| {
            format!("`{name}` is not a column; give inline, crossline, x, y, time, name, stick, throw, label or skip")
        })
    }
}
