use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use tempfile::TempPath;

use crate::Error;

/// Writes a whole file or leaves the earlier one untouched. Missing folders are made.
pub fn write_atomic(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    let mut outputs = Outputs::default();
    outputs.stage(path, bytes.as_ref())?;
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
    bytes: Vec<u8>,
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
        writable(path).map_err(cannot_write(path))
    }

    /// Keeps `bytes` in memory, to become the file `path` at [`commit`](Self::commit).
    pub fn stage(
        &mut self,
        path: impl AsRef<Path>,
        bytes: impl Into<Vec<u8>>,
    ) -> Result<(), Error> {
        let name = path.as_ref().to_path_buf();
        self.check(&name)?;
        let target = resolve(&name).map_err(cannot_write(&name))?;
        // A path through a folder that did not exist shows only now what it stands for.
        self.check(&target)?;
        if self.staged.iter().any(|earlier| earlier.target == target) {
            return Err(Error::WouldOverwrite(name));
        }
        self.staged.push(Staged { name, target, bytes: bytes.into() });
        Ok(())
    }

    /// Writes every staged file under a temporary name, then puts them all in place, and returns their paths.
    pub fn commit(self) -> Result<Vec<PathBuf>, Error> {
        let write =
            |file: &Staged| draft(&file.target, &file.bytes).map_err(cannot_write(&file.name));
        let drafts = self.staged.iter().map(write).collect::<Result<Vec<_>, _>>()?;
        // A file may have been opened in Excel since it was staged.
        self.staged.iter().try_for_each(|file| self.check(&file.name))?;
        let place = |(file, draft): (Staged, TempPath)| {
            draft
                .persist(file.target)
                .map_err(|failure| failure.error)
                .map_err(cannot_write(&file.name))?;
            Ok(file.name)
        };
        self.staged.into_iter().zip(drafts).map(place).collect()
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |cause| Error::Write { path: path.into(), cause }
}

/// Fails if `path` is read-only or locked, or if the nearest folder above it takes no new file.
fn writable(path: &Path) -> io::Result<()> {
    if let Ok(earlier) = fs::metadata(path) {
        // An administrator could open it all the same.
        if earlier.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        fs::File::options().write(true).open(path)?;
    }
    let path = followed(path)?;
    let folder = path.ancestors().skip(1).find(|folder| folder.exists());
    folder.map_or(Ok(()), |folder| tempfile::tempfile_in(folder).map(drop))
}

fn followed(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

/// The file that `path` stands for, links followed. Its folder is made.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = followed(path)?;
    let (folder, name) =
        path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
    fs::create_dir_all(folder)?;
    Ok(folder.canonicalize()?.join(name))
}

/// A finished temporary file beside `target`.
fn draft(target: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    // `create_new` gives the usual permissions, where a temporary file's own would be private.
    let mut file = tempfile::Builder::new()
        .prefix(".unfinished-")
        .make_in(target.parent().unwrap_or(target), |draft| fs::File::create_new(draft))?;
    if let Ok(earlier) = fs::metadata(target) {
        file.as_file().set_permissions(earlier.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.into_temp_path())
}
