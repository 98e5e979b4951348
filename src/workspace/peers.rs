//! What the other claims of a doc say of whose one claim is.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use crate::checks::{Binding, Claim, Context, Fit, Resolution};
use crate::decide;
use crate::index::Memo;

/// The claims of one doc, by kind and by the list, table or block that they are in.
#[derive(Default)]
pub struct Peers {
    groups: OnceLock<FxHashMap<(&'static str, usize), Vec<usize>>>,
    in_group: Memo<(&'static str, usize), Tally>,
    in_doc: Memo<&'static str, Tally>,
}

/// How some distinct references resolve.
#[derive(Default)]
struct Tally {
    /// The most that resolve in any one scope.
    together: usize,
    found: usize,
    absent: usize,
}

impl Peers {
    /// Whether most of the references beside this one resolve in one scope.
    pub fn are_siblings(&self, context: &Context) -> bool {
        let page = context.page;
        let group = |claim: &Claim| (claim.kind, page.document.block_of(claim.token).group);
        let groups = self.groups.get_or_init(|| {
            let mut groups = FxHashMap::<_, Vec<_>>::default();
            page.claims
                .iter()
                .enumerate()
                .for_each(|(position, claim)| groups.entry(group(claim)).or_default().push(position));
            groups
        });
        let peers = groups.get(&group(context.claim)).into_iter().flatten().map(|&position| &page.claims[position]);
        let tally = self.in_group.get(group(context.claim), || Tally::of(context, peers));
        decide::are_siblings(tally.together, tally.found + tally.absent)
    }

    /// Whether so few of the doc's references of this kind resolve that it must be about other code.
    pub fn are_strangers(&self, context: &Context) -> bool {
        let peers = context.page.authored_claims().filter(|claim| claim.kind == context.claim.kind);
        let tally = self.in_doc.get(context.claim.kind, || Tally::of(context, peers));
        decide::are_strangers(tally.found, tally.absent)
    }
}

impl Tally {
    fn of<'a>(context: &Context, claims: impl Iterator<Item = &'a Claim>) -> Self {
        let distinct: FxHashMap<_, _> = claims.map(|claim| (format!("{:?}", claim.reference), claim)).collect();
        let (mut tally, mut scopes) = (Self::default(), FxHashMap::<Option<String>, usize>::default());
        for claim in distinct.into_values() {
            match claim.reference.resolve(&Context { claim, ..*context }) {
                Resolution::Found(target) => {
                    tally.found += 1;
                    // The files of a repository are one scope, and the declarations of each file are another.
                    *scopes.entry(target.declared.map(|declared| declared.path)).or_default() +=
                        usize::from(target.fit != Fit::Chance);
                }
                Resolution::Absent(problem) if problem.binding <= Binding::Plain => tally.absent += 1,
                _ => {}
            }
        }
        Self { together: scopes.into_values().max().unwrap_or(0), ..tally }
    }
}
