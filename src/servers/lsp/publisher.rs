//! Which files are to be checked next, and what the editor has been told.

use std::collections::BTreeMap;

use gen_lsp_types::{
    MessageType, PublishDiagnosticsNotification, PublishDiagnosticsParams, ShowMessageNotification, ShowMessageParams,
    Uri,
};

use super::files::Files;
use super::{answers, transport};

#[derive(Default)]
pub struct Publisher {
    /// The most urgent last, each with whether the editor is told even if its findings are the same.
    due: Vec<(Uri, bool)>,
    /// What stands in the way of each file. It is said once, however many files it concerns.
    troubles: BTreeMap<Uri, String>,
}

impl Publisher {
    pub fn has_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// The last of them is checked first.
    pub fn add(&mut self, uris: Vec<Uri>) {
        for uri in uris {
            self.due.retain(|(known, _)| *known != uri);
            self.due.push((uri, true));
        }
    }

    /// These are checked last, and published only where something has changed.
    pub fn add_quietly(&mut self, mut uris: Vec<Uri>) {
        uris.retain(|uri| self.due.iter().all(|(known, _)| known != uri));
        self.due.splice(..0, uris.into_iter().map(|uri| (uri, false)));
    }

    pub fn publish_next(&mut self, files: &mut Files) {
        let Some((uri, is_awaited)) = self.due.pop() else { return };
        let Some(checked) = files.open.get(&uri).map(|buffer| files.check(buffer)) else { return };
        let (findings, trouble) = checked.unwrap_or_else(|cause| (Vec::new(), Some(format!("{cause:#}"))));
        match trouble {
            Some(trouble) => {
                if !self.troubles.values().any(|known| *known == trouble) {
                    warn(&trouble);
                }
                self.troubles.insert(uri.clone(), trouble)
            }
            None => self.troubles.remove(&uri),
        };
        let Some(buffer) = files.open.get_mut(&uri).filter(|it| is_awaited || it.findings != findings) else { return };
        let diagnostics = findings.iter().map(|finding| answers::diagnostic(&uri, &buffer.shown, finding)).collect();
        buffer.findings = findings;
        let version = Some(buffer.version);
        transport::notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams { uri, version, diagnostics });
    }

    pub fn close(&mut self, uri: &Uri) {
        self.troubles.remove(uri);
        let params = PublishDiagnosticsParams { uri: uri.clone(), version: None, diagnostics: Vec::new() };
        transport::notify::<PublishDiagnosticsNotification>(params);
    }
}

pub fn warn(message: &str) {
    let message = format!("skillweave: {message}");
    transport::notify::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Warning, message });
}
