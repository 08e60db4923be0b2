//! The characters of textual headers.

/// The printable characters of EBCDIC code page 37, in runs, each with its first byte.
const EBCDIC: [(u8, &str); 16] = [
    (0x40, " "),
    (0x4b, ".<(+|&"),
    (0x5a, "!$*);"),
    (0x60, "-/"),
    (0x6b, ",%_>?"),
    (0x79, "`:#@'=\""),
    (0x81, "abcdefghi"),
    (0x91, "jklmnopqr"),
    (0xa1, "~stuvwxyz"),
    (0xb0, "^"),
    (0xba, "[]"),
    (0xc0, "{ABCDEFGHI"),
    (0xd0, "}JKLMNOPQR"),
    (0xe0, "\\"),
    (0xe2, "STUVWXYZ"),
    (0xf0, "0123456789"),
];

fn from_ebcdic(byte: u8) -> Option<char> {
    EBCDIC.iter().find_map(|&(first, run)| run.chars().nth(byte.checked_sub(first)?.into()))
}

/// A character in EBCDIC, or `?` if it has none.
pub fn to_ebcdic(character: char) -> u8 {
    EBCDIC.iter().find_map(|&(first, run)| Some(first + run.find(character)? as u8)).unwrap_or(0x6f)
}

fn is_ebcdic(bytes: &[u8]) -> bool {
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == ' ';
    let as_ascii = bytes.iter().filter(|&&byte| is_word(byte.into())).count();
    bytes.iter().filter(|&&byte| from_ebcdic(byte).is_some_and(is_word)).count() > as_ascii
}

fn decode(bytes: &[u8], is_ebcdic: bool) -> String {
    if is_ebcdic {
        return bytes.iter().map(|&byte| from_ebcdic(byte).unwrap_or(' ')).collect();
    }
    let bytes: Vec<u8> = bytes.iter().map(|&byte| byte.max(b' ')).collect();
    inrush_fault_io::decode("".as_ref(), &bytes, None)
        .unwrap_or_else(|_| String::from_utf8_lossy(&bytes))
        .into()
}

/// Text in EBCDIC, ASCII or an extension of ASCII such as GBK, as one line.
pub fn whole(bytes: &[u8]) -> String {
    decode(bytes, is_ebcdic(bytes))
}

/// The 80-byte lines of a textual header.
pub fn lines(bytes: &[u8]) -> Vec<String> {
    let is_ebcdic = is_ebcdic(bytes);
    let line = |card| decode(card, is_ebcdic).replace(char::is_control, " ").trim_end().into();
    bytes.chunks(80).map(line).collect()
}
