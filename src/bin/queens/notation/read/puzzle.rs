//! The last step for `--board`: makes one board of the file, and assumes nothing. A wrong guess
//! here would be a wrong count, so what the file does not say, an option must.

use super::cells::{is_digits, is_padding, pieces};
use super::columns::{Columns, DIGITS, ListForm};
use super::item::{Item, Kind, Reading, Written, refuse};
use super::join::read_items;
use super::rules::{Drawing, Role, Rules, Square, no_board};
use super::squares::{Form, WrittenSquare, single_square};
use super::text::{has_word, is_only_text, is_size_name, role_named};
use crate::failure::Outcome;
use crate::human::excerpt;
use crate::notation::input::Input;

const GIVE_N: &str = "give N (to `check`, --size N), or start the file with a line such as `n = 8`";
const GIVE_BASE: &str = "these numbers could count from 0 or from 1; give --base 0 or --base 1";

/// `role` says what a list is, if it has no label.
pub fn read_puzzle(mut input: Input, rules: &Rules, role: Option<Role>) -> Outcome<Drawing> {
    let rules = Rules { is_puzzle: true, ..*rules };
    let mut puzzle =
        PuzzleReader { rules, role_given: role, size: rules.size, ..PuzzleReader::default() };
    read_items(&mut input, &rules, &mut |item| puzzle.take(item))?;
    let (Some(_), Some(size)) = (puzzle.content, puzzle.size) else {
        let refusal = puzzle.require_no_title().err().map(|stop| stop.in_file(&input.name));
        return Err(refusal.unwrap_or_else(|| no_board(&input.name)));
    };
    Ok(Drawing { size, ..puzzle.drawing })
}

/// What the file has held so far. It may not go on with another kind.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Grid,
    LabelledLists,
    BareLists,
}

#[derive(Default)]
struct PuzzleReader {
    rules: Rules,
    role_given: Option<Role>,
    size: Option<usize>,
    content: Option<Content>,
    drawing: Drawing,
    /// The first line of text, until a grid, a label or a heading shows that it is a title.
    title: Option<(usize, String)>,
    /// The latest label that stood alone, with its line.
    standing_label: Option<(usize, String)>,
    has_columns: bool,
}

impl PuzzleReader {
    fn take(&mut self, item: Item) -> Reading {
        let Item { line, text, label, kind } = item;
        match kind {
            Kind::Size(size) => self.require_size(size, line, "this line says"),
            Kind::Entry(digits) if is_digits(digits) && DIGITS.contains(&digits.len()) => {
                self.take_columns(&Columns::of_digits(digits.chars()), line, label)
            }
            Kind::Entry(number) if label.is_empty() && self.content.is_none() => {
                let Ok(size) = number.parse() else { return unreadable(line, text) };
                self.require_size(size, line, "a number alone is the size, so this line says")
            }
            Kind::Label => {
                self.standing_label = Some((line, label.into()));
                Ok(())
            }
            Kind::Heading => {
                self.title = None;
                Ok(())
            }
            Kind::Board(Written::Columns(list)) => self.take_columns(&list, line, label),
            Kind::Board(Written::Squares(squares)) => self.take_squares(&squares, line, label),
            Kind::Board(Written::Grid(grid)) => {
                let drawing = grid.meanings(&self.rules).and_then(|it| grid.drawing(&it));
                self.take_grid(drawing, line, label)
            }
            Kind::Board(Written::Fen(fen)) => self.take_grid(fen.drawing(), line, label),
            Kind::Text | Kind::Entry(_) if self.may_be_title(text, label) => {
                self.title.get_or_insert((line, text.into()));
                Ok(())
            }
            _ => unreadable(line, text),
        }
    }

    fn may_be_title(&self, text: &str, label: &str) -> bool {
        let mut words = label.split(|c: char| !c.is_alphabetic());
        let has_meaning = words.any(|word| role_named(word).is_some() || is_size_name(word));
        self.content.is_none()
            && has_word(text)
            && self.standing_label.is_none()
            && pieces(text).all(|piece| single_square(piece).is_none())
            && is_only_text(text)
            && !has_meaning
    }

    fn require_no_title(&self) -> Reading {
        self.title.as_ref().map_or(Ok(()), |(line, text)| unreadable(*line, text))
    }

    fn require_size(&mut self, size: usize, line: usize, source: &str) -> Reading {
        match self.size.replace(size) {
            Some(known) if known != size => {
                refuse(line, format!("{source} size {size}, not {known}"))
            }
            _ => Ok(()),
        }
    }

    fn require_content(&mut self, content: Content, line: usize) -> Reading {
        match (self.content.replace(content), content) {
            (None, _) => Ok(()),
            (Some(Content::Grid), _) | (_, Content::Grid) => {
                refuse(line, "a second board starts here; --board takes one grid, or else lists")
            }
            (Some(earlier), _) if earlier != content => refuse(
                line,
                "some lists have a label and some have none; start each with `queens:` or `blocked:`",
            ),
            _ => Ok(()),
        }
    }

    fn take_grid(&mut self, drawing: Result<Drawing, String>, line: usize, label: &str) -> Reading {
        self.require_content(Content::Grid, line)?;
        self.drawing = drawing.or_else(|cause| refuse(line, cause))?;
        let label = self.standing_label.as_ref().map_or(label, |(_, label)| label);
        let role = role_named(label.trim_matches(|c: char| !c.is_alphabetic())).or(self.role_given);
        if role == Some(Role::Blocked) && !self.drawing.queens.is_empty() {
            return refuse(
                line,
                "this grid is said to be blocked squares, but has queens; name its symbol with --blocked CHAR",
            );
        }
        self.require_size(self.drawing.size, line, "the board has")
    }

    /// What a list is. Any label but those of the closed list could turn its meaning round, and a
    /// number in a label could be a row, unless the squares are named as in chess.
    fn role(&mut self, line: usize, label: &str, may_be_numbered: bool) -> Reading<Role> {
        let is_decoration = |c: char| is_padding(c) || c == ':' || c == '=';
        let is_index = |c: char| may_be_numbered && (c.is_ascii_digit() || ".)#".contains(c));
        let word_of = |label: &str| {
            label
                .trim_end_matches(|c| is_decoration(c) || is_index(c))
                .trim_start_matches(is_padding)
                .to_owned()
        };
        let (line, label) = match &self.standing_label {
            Some((line, above)) if ["", "-"].contains(&&*word_of(label)) => (*line, above.clone()),
            _ => {
                self.standing_label = None;
                (line, label.to_owned())
            }
        };
        let word = word_of(&label);
        if ["", "-"].contains(&&*word) {
            self.require_no_title()?;
            self.require_content(Content::BareLists, line)?;
            let advice =
                "give --as queens or --as blocked, or start it with `queens:` or `blocked:`";
            return self.role_given.map_or_else(
                || refuse(line, format!("this list could be queens or blocked squares; {advice}")),
                Ok,
            );
        }
        self.require_content(Content::LabelledLists, line)?;
        role_named(&word).map_or_else(
            || {
                refuse(
                    line,
                    format!(
                        "cannot tell what {} means; a list's label is `queens:` or `blocked:`",
                        excerpt(&label)
                    ),
                )
            },
            Ok,
        )
    }

    fn take_squares(&mut self, squares: &[WrittenSquare], line: usize, label: &str) -> Reading {
        let role = self.role(line, label, squares.iter().all(|it| it.form == Form::Chess))?;
        let Some(size) = self.size else {
            return refuse(line, format!("a list of squares has no size; {GIVE_N}"));
        };
        for square in squares {
            let base = match (self.rules.base, square.form) {
                (Some(base), _) => base,
                (None, Form::Chess | Form::Colon) => 1,
                (None, _) => return refuse(line, GIVE_BASE),
            };
            let Some(place) = square.on_board(size, [base; 2]) else {
                let square = square.word();
                return refuse(
                    line,
                    format!("{square} is off a board of size {size} that counts from {base}"),
                );
            };
            self.squares_of(role).push(place);
        }
        Ok(())
    }

    fn take_columns(&mut self, list: &Columns, line: usize, label: &str) -> Reading {
        let role = self.role(line, label, false)?;
        if list.entries.is_empty() {
            return self.size.map_or_else(
                || refuse(line, format!("an empty list has no size; {GIVE_N}")),
                |_| Ok(()),
            );
        }
        if std::mem::replace(&mut self.has_columns, true) {
            return refuse(
                line,
                "a second list of columns starts here; --board takes one, or else pairs",
            );
        }
        let Some(base) = self.rules.base else { return refuse(line, GIVE_BASE) };
        // Where columns count from 1, a 0 is a row without a queen.
        let mut entries: Vec<_> =
            list.entries.iter().map(|it| it.filter(|&it| it >= base)).collect();
        match (list.form, self.size) {
            (ListForm::LastDelimiter, Some(size)) if size == entries.len() + 1 => {
                entries.push(None)
            }
            (ListForm::LastDelimiter | ListForm::Lines, None) => {
                return refuse(line, format!("the length of this list is in doubt; {GIVE_N}"));
            }
            _ => {}
        }
        self.require_size(entries.len(), line, "this list of columns has")?;
        let squares = Columns { entries, form: ListForm::Plain }.squares(base);
        self.squares_of(role).extend(squares.or_else(|cause| refuse(line, cause))?);
        Ok(())
    }

    fn squares_of(&mut self, role: Role) -> &mut Vec<Square> {
        match role {
            Role::Queens => &mut self.drawing.queens,
            Role::Blocked => &mut self.drawing.blocked,
        }
    }
}

fn unreadable(line: usize, text: &str) -> Reading {
    refuse(
        line,
        format!("cannot read {}; to have it passed over, put `# ` before it", excerpt(text.trim())),
    )
}
