//! The configuration file: defaults for the flags that commands share.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::{Arg, Args, Command};
use serde_json::Value as Json;

use super::setup::Running;
use crate::files;

const LARGEST_BYTES: u64 = 64 << 10;

/// None where `HANDEYE_CONFIG` is empty, or the usual file does not exist.
pub fn path() -> Option<PathBuf> {
    match std::env::var_os("HANDEYE_CONFIG") {
        Some(named) => (!named.is_empty()).then(|| named.into()),
        None => Some(dirs::config_dir()?.join("handeye/config.yaml")).filter(|usual| usual.exists()),
    }
}

pub fn apply(mut command: Command) -> Result<Command, String> {
    let Some(path) = path() else { return Ok(command) };
    let faulty = |why: String| {
        format!("{}: {why}. Mend the file, or set HANDEYE_CONFIG to another or to nothing.", path.display())
    };
    for (key, value) in read(&path).map_err(faulty)? {
        let flag = key.replace('_', "-");
        let values = values_of(&flag, &value, &path).map_err(faulty)?;
        command = command.mut_subcommands(|subcommand| {
            subcommand.mut_args(|arg| match arg.get_long() == Some(&flag) && !values.is_empty() {
                true if arg.get_action().takes_values() => {
                    arg.default_values(&values).hide_default_value(true)
                }
                true => arg.default_values(&values),
                false => arg,
            })
        });
    }
    Ok(command)
}

fn read(path: &Path) -> Result<BTreeMap<String, Json>, String> {
    let bytes = files::read(path, LARGEST_BYTES).map_err(|why| why.to_string())?;
    let text = String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
    let settings: Option<_> = serde_saphyr::from_str(&text).map_err(|why| first_line(&why))?;
    Ok(settings.unwrap_or_default())
}

/// The values as the command line would give them, once its own parser has taken them.
fn values_of(flag: &str, value: &Json, file: &Path) -> Result<Vec<String>, String> {
    let shared = Running::augment_args(Command::new("")).no_binary_name(true);
    let Some(arg) = shared.get_arguments().find(|arg| arg.get_long() == Some(flag)).cloned() else {
        let known: Vec<&str> = shared.get_arguments().filter_map(Arg::get_long).collect();
        return Err(match known.iter().find(|known| strsim::damerau_levenshtein(known, flag) < 2) {
            Some(nearest) => format!("`{flag}` is not a setting. The nearest is `{nearest}`"),
            None => format!("`{flag}` is not a setting. Only these flags are: {}", known.join(", ")),
        });
    };
    if !arg.get_action().takes_values() {
        return value.as_bool().map(|on| vec![on.to_string()]).ok_or(format!("`{flag}` is true or false"));
    }
    let names_a_file =
        arg.get_value_names().is_some_and(|names| ["DIR", "FILE"].contains(&names[0].as_str()));
    let text = |item: &Json| match item {
        Json::String(path) if names_a_file || flag == "file" || flag == "browser" && path.contains('/') => {
            let in_home = path.strip_prefix("~/").zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
            Ok(in_home.unwrap_or_else(|| file.with_file_name("").join(path)).display().to_string())
        }
        Json::String(text) => Ok(text.clone()),
        Json::Number(number) => Ok(number.to_string()),
        _ => Err(format!("`{flag}` takes text or a number")),
    };
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let values = items.iter().map(text).collect::<Result<Vec<_>, _>>()?;
    let given = values.iter().map(|value| format!("--{flag}={value}"));
    shared.try_get_matches_from(given).map_err(|why| first_line(&why))?;
    Ok(values)
}

fn first_line(error: &impl ToString) -> String {
    error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned()
}
