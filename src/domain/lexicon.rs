//! Words that interfaces use for one and the same thing.

use super::words::{fold, mentions, stems};

pub const LOG_IN: &str = "log in|sign in|login|log on|sign on|anmelden|einloggen|se connecter|connexion|iniciar sesión|\
    acceder|entrar|accedi|inloggen|aanmelden";
pub const LOG_OUT: &str = "log out|sign out|logout|log off|abmelden|déconnexion|se déconnecter|cerrar sesión|esci|sair|\
    uitloggen|afmelden";
pub const SAVE: &str = "save|store|speichern|enregistrer|guardar|salva|salvar|opslaan";
pub const SEND: &str = "send|submit|senden|absenden|envoyer|enviar|invia|verzenden|versturen";
pub const DELETE: &str = "delete|remove|erase|get rid of|no longer|gone|deleted|removed|löschen|lösche|entfernen|supprimer|supprime|supprimez|\
    eliminar|borrar|elimina|borra|excluir|apagar|verwijderen|verwijder";
pub const CREATE: &str = "add|new|create|make|start|set up|raise|log|file|register|write|compose|exist|hinzufügen|neu|erstellen|\
    anlegen|ajouter|nouveau|créer|añadir|nuevo|crear|aggiungi|adicionar|toevoegen";
pub const EDIT: &str = "edit|change|modify|bearbeiten|modifier|editar|modifica|bewerken";
pub const SEARCH: &str = "search|find|suchen|suche|rechercher|recherche|buscar|cerca|pesquisar|zoeken";
pub const SETTINGS: &str = "settings|preferences|configuration|options|configure|setup|einstellungen|paramètres|ajustes|\
    configuración|impostazioni|instellingen";
pub const ADMIN: &str = "admin|administration|back office|control panel|manage";
pub const MORE: &str = "more|three dots|three dot|three-dot|dots|ellipsis|kebab|overflow|more actions";
pub const CHANGING: &str = "add|create|change|set|update|delete|remove|mark|make|should|must|become|save|send|close|assign|\
    rename|edit|move|post|enter|register|book|cancel|pay|buy|put|replace|correct|raise|write|upload|archive|approve|\
    submit|turn|enable|disable|rid|reply|reopen|resolve|activate|deactivate|increase|reduce";

/// The place of a value that goes into the next row of a table of items.
pub const LINE_ITEM: &str = "new line";

const OTHERS: [&str; 27] = [
    "username|user name|login|user|user id|account name|benutzername|identifiant|usuario|gebruikersnaam",
    "password|passphrase|passwort|kennwort|mot de passe|contraseña|senha|wachtwoord",
    "email|e-mail|email address|e-mail address|mail",
    "phone|telephone|mobile|phone number|tel",
    "title|subject|summary|headline|name|called|named|titled|call",
    "full name|real name|display name|name",
    "first name|given name|forename",
    "last name|surname|family name",
    "description|describe|details|body|text|content",
    "comment|comments|note|notes|remark|remarks",
    "due date|deadline|due|date due",
    "assignee|assigned to|assign to|assign|assigned|owner",
    "town|city",
    "postcode|zip|zip code|postal code",
    "quantity|qty",
    "tag|tags|label|labels|tagged",
    "issue|ticket|bug",
    "user|account|member",
    "users|accounts|members|people",
    "history|revisions|versions",
    "restore|revert|roll back|rollback",
    "rename|move",
    "duplicate|clone|copy",
    "upload|attach",
    "enable|activate|turn on",
    "disable|deactivate|turn off",
    "next|continue|weiter|suivant|siguiente",
];

/// Deeds of which one never stands for the other, though MiniLM finds them alike.
const CONTRARIES: [[&str; 2]; 12] = [
    [DELETE, CREATE],
    [DELETE, EDIT],
    [DELETE, SAVE],
    [DELETE, SEND],
    [DELETE, "restore|copy|duplicate|clone|keep"],
    [LOG_IN, LOG_OUT],
    ["save|submit|send|apply|confirm", "cancel|discard|reset"],
    ["approve|accept|allow", "reject|decline|deny|refuse"],
    ["enable|activate|turn on|start|resume", "disable|deactivate|turn off|stop|pause|suspend"],
    ["next|forward", "previous|back"],
    ["import|upload", "export|download"],
    ["show|expand", "hide|collapse"],
];

fn groups() -> impl Iterator<Item = &'static str> {
    [LOG_IN, LOG_OUT, SAVE, SEND, DELETE, CREATE, EDIT, SEARCH, SETTINGS, ADMIN, MORE]
        .into_iter()
        .chain(OTHERS)
}

/// The name with one of its terms swapped for another that means the same, the usual ones first.
pub fn rewordings(name: &str) -> Vec<String> {
    let spaced = format!(" {} ", fold(name));
    let mut found = Vec::new();
    for group in groups() {
        // A verb leads its phrase, and many are nouns elsewhere: "log time" adds some, and "change log" does not.
        let is_a_verb = [CREATE, EDIT, DELETE, SAVE, SEND].contains(&group);
        let holds = |term: &&str| spaced.find(&format!(" {term} ")).is_some_and(|at| at == 0 || !is_a_verb);
        let is_part_of_another = group == CREATE && mentions(name, &format!("{LOG_IN}|{LOG_OUT}"));
        let Some(term) = group.split('|').filter(holds).max_by_key(|term| term.len()) else { continue };
        let others = group.split('|').filter(|other| *other != term && !is_part_of_another);
        // Few of the verbs for making something stand on buttons.
        let others = others
            .filter(|other| group != CREATE || !"make start raise log file write exist".contains(other));
        found.extend(
            others.map(|other| {
                spaced.replacen(&format!(" {term} "), &format!(" {other} "), 1).trim().to_owned()
            }),
        );
    }
    found
}

/// The name itself, and then its rewordings.
pub fn wordings(name: &str) -> Vec<String> {
    [vec![name.to_owned()], rewordings(name)].concat()
}

/// Of a phrase such as "start a message", the stem of what it makes, and the verbs that may stand on the button for it.
pub fn thing_and_verbs(phrase: &str) -> Option<(Vec<String>, Vec<String>)> {
    let thing = stems(phrase.rsplit_once(' ')?.1);
    same_deed(phrase, "add").then(|| (thing, ["new", "add", "create", "compose"].map(str::to_owned).into()))
}

pub fn names_a_change(caption: &str) -> bool {
    mentions(caption, CHANGING) || mentions(caption, "duplicate|copy")
}

/// Whether a control by this name leads to a form, and stores nothing by itself.
pub fn opens_a_form(name: &str) -> bool {
    ["add", "edit"].iter().any(|verb| same_deed(name, verb)) || mentions(name, "rename")
}

/// Whether two phrases open with verbs that mean the same.
pub fn same_deed(one: &str, other: &str) -> bool {
    fold(one).split(' ').next().is_some_and(|verb| opens(other, verb))
        || groups().any(|group| within(one, group) && within(other, group))
}

/// Whether two phrases open with deeds that rule each other out, and neither has the other's too.
pub fn at_odds(one: &str, other: &str) -> bool {
    let only = |phrase: &str, own: &str, contrary: &str| within(phrase, own) && !mentions(phrase, contrary);
    let opposes = |one: &str, other: &str| {
        let undoes = |verb: &str| opens(other, &format!("un{verb}")) && !mentions(other, verb);
        fold(one).split(' ').next().is_some_and(|verb| undoes(verb) && !mentions(one, &format!("un{verb}")))
            || CONTRARIES.iter().any(|[this, that]| only(one, this, that) && only(other, that, this))
    };
    opposes(one, other) || opposes(other, one)
}

fn opens(phrase: &str, term: &str) -> bool {
    format!("{} ", fold(phrase)).starts_with(&format!("{term} "))
}

fn within(phrase: &str, group: &str) -> bool {
    group.split('|').any(|term| opens(phrase, term))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_swapped_as_whole_words_and_in_its_place() {
        let has = |name: &str, other: &str| rewordings(name).iter().any(|it| it == other);
        assert!(
            has("Log in", "sign in")
                && has("raise ticket", "new ticket")
                && has("raise ticket", "raise issue")
        );
        assert!(
            !has("Log in", "add in") && !has("change log", "change add") && rewordings("Address").is_empty()
        );
        assert!(same_deed("Remove the boat", "Delete boat") && !same_deed("Remove", "Restore"));
    }

    #[test]
    fn contrary_deeds_are_at_odds_unless_a_caption_has_both() {
        for (one, other) in
            [("delete", "Edit"), ("Reject", "Approve order"), ("Lock", "Unlock"), ("Sign out", "Log in")]
        {
            assert!(at_odds(one, other) && at_odds(other, one), "{one}, {other}");
        }
        for (one, other) in
            [("delete", "Edit or remove"), ("add user", "Save"), ("Lock", "Unlock / lock"), ("", "Undo")]
        {
            assert!(!at_odds(one, other) && !at_odds(other, one), "{one}, {other}");
        }
    }
}
