//! The examples under each command's help.

use clap::Command;

const EXAMPLES: &str = include_str!("../../assets/examples.txt");

/// The file has a paragraph for each command, under its name. The first is for `handeye` itself.
pub fn add(command: Command) -> Command {
    let under_the_help = |command: Command| {
        let own =
            EXAMPLES.split("\n\n").find_map(|text| text.strip_prefix(command.get_name())?.strip_prefix('\n'));
        match own {
            Some(lines) => command.after_help(format!("Examples:\n{}", lines.trim_end())),
            None => command,
        }
    };
    under_the_help(command).mut_subcommands(under_the_help)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::super::Arguments;
    use super::*;

    #[test]
    fn every_command_has_examples_that_parse() {
        let all = add(Arguments::command());
        for command in all.get_subcommands().filter(|command| !command.is_hide_set()).chain([&all]) {
            let examples = command
                .get_after_help()
                .unwrap_or_else(|| panic!("`{}` has none", command.get_name()))
                .to_string();
            for line in examples.lines().skip(1) {
                let words = shell_words::split(line).unwrap().into_iter().take_while(|word| word != ">");
                all.clone().try_get_matches_from(words).unwrap_or_else(|why| panic!("{line}: {why}"));
            }
        }
    }
}
