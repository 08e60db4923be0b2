//! The envelope around every saved model.
//!
//! A model file is one JSON object: `format` (always `inrush-fault`), `kind`, `version`,
//! `checksum` and `model`. The checksum is the CRC-32 of the text of `model` without its white
//! space, as this program writes it. A file may be re-indented or passed through another program's
//! JSON, but one whose values were changed is refused.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{Error, read_bytes, write_atomic};

const FORMAT: &str = "inrush-fault";
const MODEL_KEY: &str = r#","model":"#;

/// A model that is saved in the envelope.
pub trait Saved: Serialize + DeserializeOwned {
    /// What the model is for, such as `water-inrush`.
    const KIND: &'static str;
    /// The version of its layout, from 1.
    const VERSION: u32;
}

/// What a model file says of itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Header {
    /// The model's [`Saved::KIND`].
    pub kind: String,
    /// The model's [`Saved::VERSION`].
    pub version: u32,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    format: String,
    kind: String,
    version: u32,
    checksum: u32,
    #[serde(borrow)]
    model: &'a RawValue,
}

/// The bytes of the model file `path`.
pub fn to_bytes<M: Saved>(path: &Path, model: &M) -> Result<Vec<u8>, Error> {
    let failed = |cause: serde_json::Error| Error::Write { path: path.into(), cause: cause.into() };
    let model = serde_json::to_string(model).map_err(failed)?;
    Ok(format!("{}{}{MODEL_KEY}{model}}}", opening::<M>(), checksum(&model)).into_bytes())
}

/// How this program starts a model file, up to the checksum.
fn opening<M: Saved>() -> String {
    let kind = serde_json::Value::from(M::KIND);
    format!(r#"{{"format":"{FORMAT}","kind":{kind},"version":{},"checksum":"#, M::VERSION)
}

/// The model in a sound file that is still as it was written, which takes one pass over its JSON.
fn untouched<M: Saved>(bytes: &[u8]) -> Option<M> {
    let rest = str::from_utf8(bytes).ok()?.strip_prefix(&opening::<M>())?;
    let (recorded, model) = rest.strip_suffix('}')?.split_once(MODEL_KEY)?;
    (recorded == checksum(model).to_string()).then(|| serde_json::from_str(model).ok())?
}

/// Writes a model file, atomically.
pub fn save<M: Saved>(path: impl AsRef<Path>, model: &M) -> Result<(), Error> {
    write_atomic(&path, to_bytes(path.as_ref(), model)?)
}

/// Reads a model file.
pub fn load<M: Saved>(path: impl AsRef<Path>) -> Result<M, Error> {
    from_bytes(path.as_ref(), &read_bytes(&path)?)
}

/// Reads the bytes of the model file `path`.
pub fn from_bytes<M: Saved>(path: &Path, bytes: &[u8]) -> Result<M, Error> {
    if let Some(model) = untouched(bytes) {
        return Ok(model);
    }
    let Envelope { kind, version, checksum: recorded, model, .. } = open(path, bytes)?;
    if kind != M::KIND {
        return Err(Error::content(
            path,
            format!("this is a {kind} model, but a {} model is needed here", M::KIND),
        ));
    }
    if version > M::VERSION {
        let problem = format!(
            "the model has format version {version}, and this program reads up to {}",
            M::VERSION
        );
        return Err(Error::content(path, format!("{problem}; upgrade inrush-fault")));
    }
    let is_as_saved = recorded == checksum(model.get());
    // Another program spells the same values differently, so they are written again to compare.
    let is_same =
        |parsed: &M| serde_json::to_string(parsed).is_ok_and(|again| recorded == checksum(&again));
    let problem = match serde_json::from_str(model.get()) {
        Ok(parsed) if version > 0 && (is_as_saved || is_same(&parsed)) => return Ok(parsed),
        Err(cause) if is_as_saved => format!("the model cannot be used: {cause}"),
        _ => "the model was damaged or edited after it was saved; restore it from a copy or train it again".into(),
    };
    Err(Error::content(path, problem))
}

/// The kind and version in the bytes of the model file `path`, whatever they are.
pub fn header(path: &Path, bytes: &[u8]) -> Result<Header, Error> {
    open(path, bytes).map(|envelope| Header { kind: envelope.kind, version: envelope.version })
}

fn open<'a>(path: &Path, bytes: &'a [u8]) -> Result<Envelope<'a>, Error> {
    let refuse = |cause: String| {
        Error::content(
            path,
            format!(
                "this is not a whole inrush-fault model ({cause}); give a file that `train` wrote"
            ),
        )
    };
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let envelope: Envelope<'_> =
        serde_json::from_slice(json).map_err(|cause| refuse(cause.to_string()))?;
    if envelope.format == FORMAT {
        Ok(envelope)
    } else {
        Err(refuse(format!("its format is `{}`", envelope.format)))
    }
}

fn checksum(model: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    model.split_ascii_whitespace().for_each(|run| hasher.update(run.as_bytes()));
    hasher.finalize()
}
