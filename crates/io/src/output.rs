use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use tempfile::TempPath;

use crate::Error;

/// Writes a whole file or leaves the earlier one untouched. Missing folders are made.
pub fn write_atomic(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut outputs = Outputs::default();
    outputs.stage(path, bytes)?;
    outputs.commit().map(drop)
}

/// The files of one job. None replaces an earlier result until all are on disk, and none
/// overwrites an input.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let (cases, result) = (folder.path().join("cases.csv"), folder.path().join("result.csv"));
/// # std::fs::write(&cases, "x\n1\n")?;
/// let mut outputs = inrush_fault_io::Outputs::protecting([&cases]);
/// assert!(outputs.stage(&cases, "lost").is_err());
/// outputs.stage(&result, "x,score\n1,0.5\n")?;
/// outputs.commit()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Outputs {
    inputs: Vec<PathBuf>,
    staged: Vec<Staged>,
}

#[derive(Debug)]
struct Staged {
    name: PathBuf,
    target: PathBuf,
    draft: TempPath,
}

impl Outputs {
    /// Starts a job that reads `inputs`.
    pub fn protecting(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self {
            inputs: inputs.into_iter().map(|path| path.as_ref().into()).collect(),
            staged: Vec::new(),
        }
    }

    /// Refuses a path that [`stage`](Self::stage) would refuse, so that a job can stop before its long work.
    pub fn check(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        if path.exists() && !path.is_file() {
            return Err(Error::content(
                path,
                "this is a folder or a device; give the name of a file to write",
            ));
        }
        // The comparison opens the input, which would block on a pipe.
        if self
            .inputs
            .iter()
            .any(|input| input.is_file() && is_same_file(input, path).unwrap_or(false))
        {
            return Err(Error::WouldOverwrite(path.into()));
        }
        // A file that is read-only, or open in Excel, would stop a commit half-way through a job's files.
        match fs::File::options().write(true).open(path) {
            Err(cause) if path.exists() => Err(Error::Write { path: path.into(), cause }),
            _ => Ok(()),
        }
    }

    /// Writes `bytes` beside `path`, to take its place at [`commit`](Self::commit).
    pub fn stage(&mut self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        let name = path.as_ref().to_path_buf();
        self.check(&name)?;
        let (target, draft) = draft(&name, bytes.as_ref())
            .map_err(|cause| Error::Write { path: name.clone(), cause })?;
        // A path through a folder that did not exist shows only now what it stands for.
        self.check(&target)?;
        if self.staged.iter().any(|earlier| earlier.target == target) {
            return Err(Error::WouldOverwrite(name));
        }
        self.staged.push(Staged { name, target, draft });
        Ok(())
    }

    /// Puts every staged file in place, and returns their paths.
    pub fn commit(self) -> Result<Vec<PathBuf>, Error> {
        let place = |Staged { name, target, draft }| match draft.persist(target) {
            Ok(()) => Ok(name),
            Err(failure) => Err(Error::Write { path: name, cause: failure.error }),
        };
        self.staged.into_iter().map(place).collect()
    }
}

/// The file that `path` stands for, links followed, and a finished temporary file beside it.
fn draft(path: &Path, bytes: &[u8]) -> io::Result<(PathBuf, TempPath)> {
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let (folder, name) =
        path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    // `create_new` gives the usual permissions, where a temporary file's own would be private.
    let mut file = tempfile::Builder::new()
        .prefix(".unfinished-")
        .make_in(folder, |draft| fs::File::create_new(draft))?;
    if let Ok(earlier) = fs::metadata(&path) {
        file.as_file().set_permissions(earlier.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok((folder.canonicalize()?.join(name), file.into_temp_path()))
}
