//! Carries an action out on the tab in front.

use tokio::time::timeout;

use super::cdp::Fault;
use super::{Browser, input, keyboard, pointer};
use crate::domain::{Action, Point, Result, Secrets};

impl Browser {
    #[tracing::instrument(name = "input", skip_all)]
    pub(super) async fn carry_out(&mut self, action: &Action, secrets: &Secrets) -> Result<()> {
        let page = self.page()?;
        self.picture.sameness = None;
        let waits = matches!(action, Action::Wait { .. });
        if page.tab.dialog.is_some()
            && !waits
            && !matches!(action, Action::AnswerDialog { .. } | Action::ChooseFile { .. })
        {
            return Err(Fault::Interrupted.into());
        }
        self.state.send_modify(|state| {
            if !waits && page.tab.dialog.is_none() {
                state.downloads.note_an_action();
            }
            state.acting = !waits;
            state.traffic.prompted = !waits;
            state.popup_permitted = std::mem::take(&mut self.next_popup_permitted);
        });
        let on_page = |point: &Point| self.picture.scale.point_to_page(*point);
        let strokes = match action {
            Action::Click { at, button, count, holding } => {
                pointer::click(on_page(at), *button, *count, holding)
            }
            Action::Hover { at } => pointer::hover(on_page(at)),
            Action::Drag { from, to } => pointer::drag(on_page(from), on_page(to)),
            Action::Scroll { at, right, down } => {
                pointer::scroll(on_page(at), on_page(&Point::new(*right, *down)))
            }
            Action::Type { text } => keyboard::type_text(&secrets.reveal(text)?),
            Action::Press { chord } => keyboard::press(chord),
            Action::Navigate { url } => return self.navigate(&page, url).await,
            Action::Back => return self.go_back(&page).await,
            Action::SwitchTab { index } => return self.switch_tab(*index),
            Action::CloseTab => return self.close_tab(&page).await,
            Action::AnswerDialog { accept, text } => {
                let text = text.as_ref().map(|text| secrets.reveal(text)).transpose()?;
                return self.answer_dialog(&page, *accept, text).await;
            }
            Action::ChooseFile { path } => return self.choose_file(&page, path).await,
            Action::Wait { time } => {
                let mut changes = self.state.subscribe();
                timeout(*time, changes.wait_for(|state| state.front_tab().is_err())).await.ok();
                return self.page().map(drop);
            }
        };
        Ok(input::deliver(&page, strokes).await?)
    }
}
