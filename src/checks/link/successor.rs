//! How a link must be written once its file, its heading or its own doc has moved.

use percent_encoding::{CONTROLS, utf8_percent_encode};

use super::{Form, Link, anchor};
use crate::checks::path::certainty_of_move;
use crate::checks::{Context, Successor, Target};
use crate::documents::is_readable;
use crate::index::site::route_key;
use crate::index::{Certainty, Earlier, Index, Located};
use crate::text::path::{self, extension, file_name, parent, stem};
use crate::text::span_in;

impl Link {
    /// `target` is what it led to in `earlier`.
    pub(super) fn rewritten(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let place = target.path.as_str();
        let file = earlier.moved(place).unwrap_or_else(|| place.to_owned());
        let has_anchor = |anchor| {
            anchor::anchors(context, &file).is_some_and(|all| all.iter().any(|all| all.line_of(anchor).is_some()))
        };
        let lost = self.anchor.as_deref().filter(|&anchor| anchor::line(anchor).is_none() && !has_anchor(anchor));
        let Some(anchor) = lost else { return self.to_file(context, earlier, place, &file) };
        let Some(line) = target.line else {
            return (file != place).then(|| self.to_file(context, earlier, place, &file))?;
        };
        let Some((heading, id)) = anchor::successor(context, earlier, place, line) else {
            let slip = anchor::nearest(context, &file, anchor).filter(|_| self.leads_to(context, &file))?;
            return Some(Successor { text: slip.meant, certainty: Certainty::Guess });
        };
        let address = match self.leads_to(context, &heading.path) {
            true => context.text().to_owned(),
            false => self.to_file(context, earlier, place, &heading.path)?.text,
        };
        let text = format!("{}#{id}", address.rsplit_once('#')?.0);
        Some(Successor { text, certainty: heading.certainty })
    }

    fn leads_to(&self, context: &Context, now: &str) -> bool {
        let is_it = |found: &str| found == now || context.index.is_folder(now) && path::is_within(found, now);
        matches!(self.locate(context), Ok(Located::File(found) | Located::Guess(found)) if is_it(&found))
    }

    /// The link that leads to `now` as this one led to `place`.
    fn to_file(&self, context: &Context, earlier: &Earlier, place: &str, now: &str) -> Option<Successor> {
        context.index.has_path(now)?.then_some(())?;
        let (before, after) = self.target.rsplit_once(self.path())?;
        // Each form has its own rules, so each way to write it is tried by them.
        let leads_there = |path: &String| {
            Self { target: format!("{before}{path}{after}"), anchor: None, form: self.form.clone() }
                .leads_to(context, now)
        };
        let as_page = || self.routes_to(context, &earlier.index, place, now).into_iter().find(leads_there);
        let as_file = self.path_to(context, place, now).map(|path| self.dotted(path));
        let path = as_file.filter(leads_there).or_else(|| Some(self.dotted(as_page()?)))?;
        let text = self.respelt(context, &path).filter(|text| text != context.text())?;
        let is_by_slash = context.index.site_of(now).is_some_and(|site| site.name() == "VitePress") && is_readable(now);
        let text =
            if is_by_slash && extension(&path).is_empty() { with_slash(&text, stem(now) == "index") } else { text };
        // A site serves no file outside its folder, unless its build copies it to where it was.
        let is_served = |index: &Index, path| index.site_of(path).is_some();
        let leaves_site = self.form == Form::Relative
            && is_served(context.index, context.path)
            && is_served(&earlier.index, place)
            && !is_served(context.index, now);
        Some(Successor { text, certainty: certainty_of_move(context, earlier, place, now).unless(leaves_site) })
    }

    /// A path that starts with `./` goes on doing so.
    fn dotted(&self, new: String) -> String {
        if self.path().starts_with("./") && !new.starts_with("../") && !new.starts_with("./") {
            format!("./{new}")
        } else {
            new
        }
    }

    /// The link with another path, escaped as the one that it has.
    fn respelt(&self, context: &Context, new: &str) -> Option<String> {
        let old = self.path();
        // The anchor may repeat the path.
        let (address, anchor) = context.text().split_at(context.text().find('#').unwrap_or(context.text().len()));
        let replaced =
            |old: &str, new: &str| address.rsplit_once(old).map(|(start, end)| format!("{start}{new}{end}{anchor}"));
        if !matches!(self.form, Form::Relative | Form::Forge { .. } | Form::Web { .. }) {
            return replaced(old, new).or_else(|| context.rewritten(old, new));
        }
        let encoded = |path: &str| path.replace('%', "%25").replace(' ', "%20").replace('(', "%28").replace(')', "%29");
        let in_ascii = |path: &str| utf8_percent_encode(&encoded(path), CONTROLS).to_string();
        replaced(old, &encoded(new))
            .or_else(|| replaced(&encoded(old), &encoded(new)))
            .or_else(|| replaced(&in_ascii(old), &in_ascii(new)))
    }

    /// For a link that names the file itself.
    fn path_to(&self, context: &Context, place: &str, now: &str) -> Option<String> {
        let written = self.path();
        if written.is_empty() && self.form == Form::Relative {
            return Some(path::relative_to(context.folder(), now));
        }
        (file_name(place) == file_name(written)).then_some(())?;
        let is_beside = |folder| !written.starts_with('/') && path::join(folder, written).as_deref() == Some(place);
        let is_relative = match self.form {
            Form::Relative => {
                !written.starts_with('/') && (written != place || now == place || is_beside(context.folder()))
            }
            Form::Forge { .. } | Form::Navigation | Form::FromProject => false,
            _ => written.starts_with('.') || is_beside(context.folder()) && !self.target.contains([':', '$']),
        };
        if is_relative {
            return Some(path::relative_to(context.folder(), now));
        }
        let below = now.strip_prefix(place.strip_suffix(written.trim_start_matches('/'))?)?;
        Some(if written.starts_with('/') { format!("/{below}") } else { below.to_owned() })
    }

    /// For one that names a page by its route, its id in a sidebar, or its path without the extension.
    fn routes_to(&self, context: &Context, earlier: &Index, place: &str, now: &str) -> Vec<String> {
        let (written, index) = (self.path(), context.index);
        // A generator that is not known has routes of its own making, which a move may well leave as they are.
        let name = index.site_of(now).map_or("", |_| route_key(written));
        let Some(span) = (!name.is_empty()).then(|| span_in(written, name)) else { return Vec::new() };
        let (start, ending) = (&written[..span.start], &written[span.end..]);
        let route = |index: &Index, file: &str| index.site_of(file)?.route_of(index, file);
        let own = route(index, context.path);
        let by_route = route(earlier, place).zip(route(index, now));
        let starts = own.iter().flat_map(|own| [parent(own), own]).collect();
        let by_path = Some((page_of(place).to_owned(), page_of(now).to_owned()));
        // A page that names its own id keeps that, in whichever folder it is.
        let by_id = path::join(parent(place), file_name(name)).zip(path::join(parent(now), file_name(name)));
        let mut ways = Vec::new();
        for (pair, starts) in [(by_route, starts), (by_path, vec![context.folder()]), (by_id, Vec::new())] {
            let Some((old, new)) = pair else { continue };
            let is_start = |from: &&str| old == new || path::join_within(from, name) == old;
            let relative = starts.into_iter().filter(|_| start.is_empty()).filter(is_start);
            ways.extend(relative.map(|from| path::relative_to(from, &new)).chain(with_end_moved(name, &old, &new)));
        }
        ways.into_iter().filter(|way| !way.is_empty()).map(|way| format!("{start}{way}{ending}")).collect()
    }
}

/// VitePress tells a folder's index from a page by the slash at the end of its route.
fn with_slash(link: &str, is_index: bool) -> String {
    let (route, rest) = link.split_at(link.find(['#', '?']).unwrap_or(link.len()));
    let slash = if is_index && file_name(route) != "index" { "/" } else { "" };
    format!("{}{slash}{rest}", route.trim_end_matches('/'))
}

/// A page's path without its extension. An index stands for its folder.
fn page_of(file: &str) -> &str {
    match stem(file) {
        "index" | "_index" => parent(file),
        name => &file[..span_in(file, name).end],
    }
}

/// `written`, which ends as `old` does, with the components at the end changed that differ in `new`.
fn with_end_moved(written: &str, old: &str, new: &str) -> Option<String> {
    let shared = path::ancestors(old).find(|&folder| path::is_within(parent(new), folder))?;
    let [old, new] = [old, new].map(|path| path[shared.len()..].trim_start_matches('/'));
    path::ends_with(written, old).then(|| format!("{}{new}", &written[..written.len() - old.len()]))
}
