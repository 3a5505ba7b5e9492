//! The public library, used as another crate would use it.

use std::{
    ops::ControlFlow,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};
use zeckgame::{
    Bytes, Engine, Error, Event, Game, Home, Job, Labels, Options, Position, Problem, Problems,
    Question, Sample, Seatings, Simulation, Solver, Strategy, Table, Variant,
};

fn solver(adjust: impl FnOnce(&mut Options)) -> Solver {
    let mut options = Options::default();
    adjust(&mut options);
    Solver::new(options).unwrap()
}

fn position(text: &str) -> Position {
    Position::parse(Game::FIBONACCI, text).unwrap()
}

fn ones(n: u64) -> Problem {
    Problem::new(Game::FIBONACCI, Variant::Standard, n).unwrap()
}

#[test]
fn moves_are_listed_and_played() {
    let start = position("1^4+2");
    let moves = |variant| {
        let describe = |one| format!("{one}:{}", start.play(&one).unwrap());
        start.moves(variant).map(describe).collect::<Vec<_>>()
    };
    assert_eq!(moves(Variant::Standard), ["C1:1^2+2^2", "C2:1^3+3"]);
    assert_eq!(moves(Variant::Reversed), ["C1:1^6"]);
    assert_eq!(moves(Variant::Accelerated), ["C1:1^2+2^2", "C1x2:2^3", "C2:1^3+3"]);

    let twice = start.moves(Variant::Accelerated).nth(1).unwrap();
    assert_eq!((twice.takes(), twice.gives()), (position("1^4"), position("2^2")));
    let foreign = Position::parse(Game::TRIBONACCI, "1^9").unwrap();
    for wrong in [position("1^3+2"), position("1"), foreign] {
        assert!(matches!(wrong.play(&twice), Err(Error::Input(_))), "{wrong}");
    }

    assert_eq!(Position::from_counts(Game::FIBONACCI, &[4, 1, 0]).unwrap(), start);
    for counts in [&[][..], &[0], &[1, u64::MAX], &[1; 200]] {
        assert!(Position::from_counts(Game::FIBONACCI, counts).is_err());
    }
}

#[test]
fn labels_answer_alike_from_every_source() {
    let folder = tempfile::tempdir().unwrap();
    let problem = ones(30);
    let plain = solver(|_| ());
    let path = folder.path().join("table");
    let mut job = Job::winners(problem.clone());
    job.save = Some(path.clone());
    plain.run(&job, |_, _| Ok(())).unwrap();

    let frontier = solver(|options| options.engine = Engine::Frontier).labels(&problem);
    let sources = [plain.labels(&problem), frontier, plain.values(&problem), Labels::open(&path)];
    for labels in sources.map(Result::unwrap) {
        let mut at = problem.start();
        while let Some(best) = labels.best_move(&at).unwrap() {
            let winner = plain.solve(&Problem::starting_at(&at, Variant::Standard)).unwrap().winner;
            assert_eq!(labels.winner(&at).unwrap(), winner);
            assert_eq!(labels.winning_moves(&at).unwrap().is_empty(), winner.number() == 2);
            at = at.play(&best).unwrap();
        }
        assert_eq!(at, position("1+8+21"));
        assert!(matches!(labels.is_losing(&position("1^31")), Err(Error::Input(_))));
    }

    let table = Table::open(&path).unwrap();
    assert_eq!(table.solution(), plain.solve(&problem).unwrap());
    assert!(plain.verify(&table, Some(Sample { share: f64::NAN, seed: 0 })).is_err());
}

#[test]
fn a_position_that_play_does_not_reach_is_refused() {
    let problem = Problem::starting_at(&position("2^3+3^2"), Variant::Standard);
    let labels = solver(|_| ()).labels(&problem).unwrap();
    for other in ["1^12", "2^6", "1^2+2^5", "1^6+3^2"] {
        let fault = labels.is_losing(&position(other)).unwrap_err();
        assert!(fault.to_string().contains("reaches"), "{other}: {fault}");
    }
}

#[test]
fn every_kind_of_work_is_cancelled_by_one_request() {
    static ARMED: AtomicBool = AtomicBool::new(false);
    let solver = solver(|_| ()).with_callback(|event| match event {
        Event::Progress(progress) if progress.done > 0 && ARMED.swap(false, Relaxed) => {
            ControlFlow::Break(())
        }
        _ => ControlFlow::Continue(()),
    });

    let problem = &ones(40);
    let works: [&dyn Fn() -> zeckgame::Result<()>; 7] = [
        &|| solver.solve(problem).map(drop),
        &|| solver.teams(problem, &["AAB".parse()?]).map(drop),
        &|| solver.layers(problem).map(drop),
        &|| solver.lengths(problem).map(drop),
        &|| solver.extremes(problem).map(drop),
        &|| solver.labels(problem).map(drop),
        &|| solver.simulate(problem, &Simulation::new(99)).map(drop),
    ];

    for work in works {
        ARMED.store(true, Relaxed);
        assert!(matches!(work(), Err(Error::Interrupted)));
        work().unwrap();
    }
}

#[test]
fn counting_tells_its_progress_and_can_be_stopped() {
    let solver = solver(|_| ()).with_callback(|event| match event {
        Event::Progress(progress) if progress.problem.unwrap().done > 0.5 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    });
    let counted = solver.count_layers(ones(300), zeckgame::LayersBy::Depth, |_, _| Ok(()));
    assert!(matches!(counted, Err(Error::Interrupted)));
}

#[test]
fn an_estimate_foretells_each_refusal() {
    let solver = solver(|options| options.memory = Some(Bytes(20 << 20)));
    let teams = Question::Teams("4v2".parse().unwrap());
    for question in [Question::Winner, Question::Layers, Question::Lengths, Question::Labels, teams]
    {
        let refused = [50, 150, 250, 350, 450, 550, 950].map(|n| {
            let home = solver.estimate(&ones(n), &question).unwrap().home;
            assert_eq!(solver.check(&ones(n), &question).is_err(), home == Home::TooLarge);
            home == Home::TooLarge
        });
        assert!(refused.is_sorted() && !refused[0] && refused[6], "{question:?}");
    }
}

#[test]
fn extreme_games_replay_and_match_the_strategies() {
    let solver = solver(|_| ());
    let problem = ones(50);
    let extremes = solver.extremes(&problem).unwrap();
    for (game, strategy) in
        [(extremes.shortest, Strategy::Greedy), (extremes.longest, Strategy::SplitSmallest)]
    {
        let end = game.iter().try_fold(problem.start(), |at, one| at.play(one));
        assert_eq!(end.unwrap(), position("3+13+34"));
        let mut simulation = Simulation::new(1);
        simulation.playbooks = vec![strategy.into()];
        assert_eq!(
            solver.simulate(&problem, &simulation).unwrap(),
            [(game.len() as u64, 1)].into()
        );
    }
}

#[test]
fn the_frontier_engine_reports_its_last_pass_and_can_stop_in_it() {
    for variant in [Variant::Standard, Variant::Accelerated] {
        let problem = Problem::new(Game::FIBONACCI, variant, 40).unwrap();
        let states = solver(|_| ()).solve(&problem).unwrap().states;
        // Exploring and labelling go over each position once. The fingerprint is still to come.
        let stop_after_labelling = move |event: Event<'_>| match event {
            Event::Progress(progress) if progress.done > 2 * states => ControlFlow::Break(()),
            Event::Progress(progress) => {
                assert!(progress.problem.unwrap().done < 0.95);
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Continue(()),
        };

        let solver =
            solver(|options| options.engine = Engine::Frontier).with_callback(stop_after_labelling);
        assert!(matches!(solver.solve(&problem), Err(Error::Interrupted)));
    }
}

#[test]
fn the_frontier_engine_adds_up_a_tally_of_several_batches() {
    let [dense, frontier] = [Engine::Dense, Engine::Frontier]
        .map(|engine| solver(|options| options.engine = engine).solve(&ones(160)).unwrap());
    assert!(dense.states > 1 << 20);
    assert_eq!(frontier, dense);
}

#[test]
fn progress_never_starts_again_within_a_problem_or_a_list() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    for engine in [Engine::Dense, Engine::Frontier] {
        let all = heard.clone();
        let solver = solver(|options| options.engine = engine).with_callback(move |event| {
            if let Event::Progress(progress) = event {
                all.lock().unwrap().push(progress.list.or(progress.problem).unwrap().done);
            }
            ControlFlow::Continue(())
        });

        let list =
            Problems::new(Game::FIBONACCI, Variant::Standard, "30..40".parse().unwrap()).unwrap();
        let tribonacci = Problem::new(Game::TRIBONACCI, Variant::Standard, 50).unwrap();
        for job in [
            Job::winners(ones(50)),
            Job::layers(tribonacci),
            Job::teams(list, "4v3".parse::<Seatings>().unwrap()),
        ] {
            solver.run(&job, |_, _| Ok(())).unwrap();
            let shares = std::mem::take(&mut *heard.lock().unwrap());
            assert!(
                shares.is_sorted_by(|a, b| *a <= b + 1e-9)
                    && (shares[shares.len() - 1] - 1.0).abs() < 1e-9,
                "{job:?}"
            );
        }
    }
}

#[test]
fn the_progress_of_a_table_ends_at_the_whole_and_counts_the_cost_of_small_slabs() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let all = heard.clone();
    let solver = solver(|_| ()).with_callback(move |event| {
        if let Event::Progress(progress) = event {
            all.lock().unwrap().push((progress.done, progress.problem.unwrap().done));
        }
        ControlFlow::Continue(())
    });
    let reports = || std::mem::take(&mut *heard.lock().unwrap());

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let mut job = Job::winners(ones(150));
    job.save = Some(path.clone());
    solver.run(&job, |_, _| Ok(())).unwrap();
    let table = Table::open(path).unwrap();
    let states = table.solution().states;

    let saving = reports();
    solver.verify(&table, None).unwrap();
    let verifying = reports();
    // The small slabs at the end of the game are checked first.
    let (done, share) = verifying.iter().find(|(done, _)| *done > states / 10).unwrap();
    assert!(*share > 1.2 * *done as f64 / states as f64);

    for reports in [saving, verifying] {
        assert!(reports.is_sorted_by(|(_, a), (_, b)| *a <= b + 1e-9));
        let &(done, share) = reports.last().unwrap();
        assert!(done == states && (share - 1.0).abs() < 1e-9);
    }
}

/// As another run would empty it, on a file system without locks.
#[test]
#[cfg(unix)]
fn a_table_that_is_emptied_while_it_is_written_is_not_published() {
    let folder = tempfile::tempdir().unwrap();
    let partial = folder.path().join("table.partial");
    let emptying = std::sync::Once::new();
    let solver = solver(|_| ()).with_callback(move |event| {
        if matches!(event, Event::Progress(progress) if progress.problem.unwrap().done > 0.99) {
            emptying.call_once(|| {
                let file = std::fs::File::options().write(true).open(&partial).unwrap();
                let length = file.metadata().unwrap().len();
                file.set_len(0).and_then(|()| file.set_len(length)).unwrap();
            });
        }
        ControlFlow::Continue(())
    });

    let path = folder.path().join("table");
    let mut job = Job::winners(ones(200));
    job.save = Some(path.clone());
    let outcome = solver.run(&job, |_, _| Ok(()));
    assert!(matches!(outcome, Err(Error::Check(why)) if why.contains("changed by something else")));
    assert!(!path.exists());
}

#[test]
fn play_that_has_lost_every_piece_is_a_start_like_any_other() {
    let solver = Solver::new(Options::default()).unwrap();
    let last = Position::parse("black-hole:3".parse().unwrap(), "1+2").unwrap();
    let nothing = last.play(&last.moves(Variant::Standard).next().unwrap()).unwrap();
    let problem = Problem::starting_at(&nothing, Variant::Standard);

    assert_eq!(solver.solve(&problem).unwrap().states, 1);
    assert!(solver.labels_covering(&problem, true).unwrap().is_losing(&nothing).unwrap());
    let winners = solver.teams_by_move(&problem, &"AAB".parse().unwrap()).unwrap();
    assert_eq!(winners, [Some("B".into())]);
}
