//! Words that ask for a thing which has a customary place.

use super::Seeker;
use crate::domain::words::mentions;
use crate::domain::{Rect, Screen, Target, Verb, index_of};
use crate::ground::custom;

impl Seeker<'_> {
    pub(super) fn by_custom(&self, screen: &Screen) -> Option<Rect> {
        let (verb, nothing) = (self.intent.map(|intent| &intent.verb), Target::default());
        let target = self.intent.map_or(&nothing, |intent| &intent.target);
        let called =
            Vec::from_iter([&target.name, &target.noun].into_iter().flatten().map(String::as_str)).join(" ");
        let names_a_field = target
            .name
            .as_ref()
            .is_some_and(|name| Some(name) != self.value().as_ref() && !mentions(name, "website|url"));
        let names_a_site = self.says("website|web site") || self.words.split(' ').any(custom::is_an_address);
        let goes_to_a_site = matches!(verb, Some(Verb::Visit { .. }))
            || names_a_site && (self.says("go to|visit") || self.types() && !names_a_field);
        let means_its_own_address = self.types()
            && self.says("address")
            && !screen
                .elements
                .iter()
                .any(|it| it.label.as_ref().is_some_and(|label| mentions(label, "address")))
            && !names_a_field;
        let is_a_bar = !self.says("button|icon") || self.types();
        let searches = !self.says("taskbar|task bar")
            && (self.says("search bar|search box|search field|search input") && is_a_bar
                || verb == Some(&Verb::Search) && !self.says("result|results")
                || self.types() && !names_a_field && self.value().is_some());
        let key = || self.value().iter().chain([&called]).find_map(|name| custom::key(screen, name));
        let wants_the_address =
            goes_to_a_site || means_its_own_address || self.says("address bar|url|location bar") && is_a_bar;
        let wants_a_result = self.says("result|results")
            && !target.quoted
            && !self.types()
            && !self.says("button|icon|filter|sort|option|options");
        let result = || {
            let titles = custom::results(screen);
            index_of(target.ordinal.unwrap_or(1), titles.len()).map(|index| titles[index])
        };
        let element = key()
            .or_else(|| wants_the_address.then(|| custom::address_bar(screen))?)
            .or_else(|| searches.then(|| custom::search_bar(screen))?)
            .or_else(|| wants_a_result.then(result)?);
        let starts = self.says("start menu|start button")
            && mentions(&called, "start")
            && !screen.elements.iter().any(|it| it.text == "Start");
        let wants_nothing =
            self.says("blank|empty") && self.says("space|area|place|spot|part") && !self.types()
                || self.says("click on the desktop|click the desktop")
                    && !self.says("icon|shortcut|folder|file|button|option");
        element
            .map(|it| it.bounds)
            .or_else(|| starts.then(|| custom::start_button(screen))?)
            .or_else(|| wants_nothing.then(|| custom::blank_space(screen))?)
    }
}
