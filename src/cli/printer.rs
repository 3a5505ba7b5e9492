//! The program's end of a request.

use super::{args::Output, session::Session, table::report::Style};
use crate::{
    Error, Result, Solver,
    request::{Answer, Ask, Request, Show, Subject},
    rows::{Head, Row},
};

struct Printer<'a, F> {
    session: &'a Session,
    /// None where a figure takes the place of the rows.
    output: Option<&'a Output>,
    on_answer: F,
}

impl<F: FnMut(Answer<'_>) -> Result<()> + Send> Show for Printer<'_, F> {
    fn head(&mut self, head: Head) -> Result<()> {
        self.output.map_or(Ok(()), |output| output.open_as(Style::Aligned, self.session, head))
    }

    fn rows(&mut self, rows: &[Row]) -> Result<()> {
        self.session.rows(rows)
    }

    fn make_room(&mut self, rows: &[Row]) {
        self.session.make_room(rows);
    }

    fn summary(&mut self, lines: &[String]) -> Result<()> {
        self.session.summary(lines)
    }

    fn remark(&mut self, line: &str) {
        self.session.console.say(line);
    }

    fn answer(&mut self, answer: Answer<'_>) -> Result<()> {
        (self.on_answer)(answer)
    }
}

impl Session {
    pub fn print(
        &self,
        solver: &Solver,
        subject: Subject,
        ask: &dyn Ask,
        output: &Output,
    ) -> Result<()> {
        self.print_and(solver, &Request::new(subject), ask, Some(output), |_| Ok(()))
    }

    /// Also shows `on_answer` what the rows were made of.
    pub fn print_and(
        &self,
        solver: &Solver,
        request: &Request,
        ask: &dyn Ask,
        output: Option<&Output>,
        on_answer: impl FnMut(Answer<'_>) -> Result<()> + Send,
    ) -> Result<()> {
        let keeping = &request.keeping;
        keeping.claim_files(&mut self.outputs())?;
        if keeping.record.is_some() {
            self.outlive_reader();
        }
        if keeping.checkpoint.is_some() || keeping.save.is_some() {
            self.defer_signals();
        }

        let outcome =
            request.answer(ask, solver, &mut Printer { session: self, output, on_answer });
        if let (Err(Error::Interrupted), Some(folder)) = (&outcome, &keeping.checkpoint) {
            let folder = folder.display();
            self.console.say(&format!("saved in {folder}; run the same command again to resume"));
        }
        outcome
    }
}
