//! Turns the host's calls into those of the plugin's traits.

use std::cell::RefCell;
use std::time::Duration;

use crate::abi::{self, Slot};
use crate::host::fail;
use crate::{
    Coordinator, Interceptor, Master, Outcome, Plugin, Result, Serializer, Setup, State, Step,
    Task, TooLarge, Worker, links,
};

const COMPUTE: u32 = 1;
const FINISH: u32 = 2;
const BEFORE_APPLICATION: u32 = 3;
const BEFORE_ITERATION: u32 = 4;
const AFTER_ITERATION: u32 = 5;
const AFTER_APPLICATION: u32 = 6;
const WORKER_RESULT: u32 = 7;
const SAVE: u32 = 8;
const RESTORE: u32 = 9;
const ENCODE: u32 = 10;
const DECODE: u32 = 11;
const SEND: u32 = 12;
const RECEIVE: u32 = 13;
const PATIENCE: u32 = 14;

#[derive(Clone, Copy)]
pub enum Kind {
    Worker = 1,
    Master,
    Interceptor,
    Serializer,
    Coordinator,
}

impl Kind {
    pub fn name(self) -> &'static str {
        [
            "worker",
            "master",
            "interceptor",
            "serializer",
            "coordinator",
        ][self as usize - 1]
    }
}

/// Makes a plugin of one kind, and returns the number of its state and its hooks.
pub type Start = fn(&Setup) -> Result<(i32, Hooks)>;

/// Takes a hook, its step and its argument, and returns its answer.
type Hooks = Box<dyn FnMut(u32, &Step, i32) -> Result<i32>>;

thread_local!(static HOOKS: RefCell<Option<Hooks>> = const { RefCell::new(None) });

/// Writes the manifest.
pub fn describe(plugins: fn() -> Vec<Plugin>) {
    report_panics();
    Slot::Out.store(
        &plugins()
            .into_iter()
            .map(Plugin::into_manifest)
            .collect::<Vec<_>>(),
    );
}

/// Makes this instance the plugin, and answers what state it keeps.
pub fn start(plugin: &Plugin, kind: u32) -> i32 {
    report_panics();
    let (_, start) = plugin
        .kinds
        .iter()
        .find(|(k, _)| *k as u32 == kind)
        .expect("the manifest lists this kind");
    answer(
        Slot::In
            .load()
            .and_then(|setup| start(&setup))
            .map(|(state, hooks)| {
                HOOKS.set(Some(hooks));
                state
            }),
    )
}

/// Runs a hook.
pub fn call(hook: u32, iteration: u32, argument: i32) -> i32 {
    HOOKS.with_borrow_mut(|hooks| {
        hooks
            .as_mut()
            .map_or(0, |run| answer(run(hook, &Step { iteration }, argument)))
    })
}

/// Gives the host memory for rows, for good, or null if there is none.
pub fn alloc(bytes: usize) -> *mut u64 {
    let mut memory = Vec::new();
    match memory.try_reserve_exact(bytes.div_ceil(8)) {
        Ok(()) => std::mem::ManuallyDrop::new(memory).as_mut_ptr(),
        Err(_) => std::ptr::null_mut(),
    }
}

/// Gives the host a panic's message, before the trap that follows it.
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| fail(panic)));
}

fn answer(outcome: Result<i32>) -> i32 {
    outcome.unwrap_or_else(|error| {
        fail(error);
        0
    })
}

pub fn worker<T: Worker>(setup: &Setup) -> Result<(i32, Hooks)> {
    Ok(with_state(
        T::start(setup)?,
        T::state,
        |worker, hook, step, _| match hook {
            COMPUTE => worker
                .compute(step, step.master().read()?)
                .map(|result| step.result().replace(result)),
            FINISH => worker.finish(step),
            _ => Ok(()),
        },
    ))
}

pub fn master<T: Master>(setup: &Setup) -> Result<(i32, Hooks)> {
    Ok(with_state(
        T::start(setup)?,
        T::state,
        |master, hook, step, _| match hook {
            COMPUTE => master
                .compute(step, step.results())
                .map(|result| step.result().replace(result)),
            FINISH => master.finish(step),
            _ => Ok(()),
        },
    ))
}

pub fn interceptor<T: Interceptor>(setup: &Setup) -> Result<(i32, Hooks)> {
    Ok(with_state(
        T::start(setup)?,
        T::state,
        |interceptor, hook, step, argument| match (hook, argument) {
            (BEFORE_APPLICATION, _) => interceptor.before_application(step),
            (BEFORE_ITERATION, _) => interceptor.before_iteration(step),
            (WORKER_RESULT, worker) => {
                interceptor.worker_result(step, worker as Task, step.draft(Slot::Worker))
            }
            (AFTER_ITERATION, _) => interceptor.after_iteration(step),
            (AFTER_APPLICATION, 0) => interceptor.after_application(step, Outcome::Succeeded),
            (AFTER_APPLICATION, 2) => interceptor.after_application(step, Outcome::Interrupted),
            (AFTER_APPLICATION, _) => interceptor.after_application(step, Outcome::Failed),
            _ => Ok(()),
        },
    ))
}

/// Adds saving and restoring to a plugin's other hooks.
fn with_state<T: 'static>(
    mut plugin: T,
    state: fn(&mut T) -> State,
    others: impl Fn(&mut T, u32, &Step, i32) -> Result + 'static,
) -> (i32, Hooks) {
    let number = match state(&mut plugin) {
        State::Unknown => 0,
        State::Stateless => 1,
        State::Saved(_) => 2,
    };
    let hooks = move |hook, step: &Step, argument| {
        match hook {
            SAVE | RESTORE => save_or_restore(hook, state(&mut plugin))?,
            _ => others(&mut plugin, hook, step, argument)?,
        }
        Ok(0)
    };
    (number, Box::new(hooks))
}

fn save_or_restore(hook: u32, state: State) -> Result {
    let State::Saved(value) = state else {
        return Err("state must return State::Saved every time, or never".into());
    };
    abi::with_scratch(|buffer| {
        if hook == RESTORE {
            Slot::In.read(buffer);
            return value.restore(buffer);
        }
        value.save(buffer);
        Slot::Out.write(buffer);
        Ok(())
    })
}

pub fn serializer<T: Serializer>(setup: &Setup) -> Result<(i32, Hooks)> {
    let (mut serializer, mut given, mut out) = (T::start(setup)?, Vec::new(), Vec::new());
    let hooks = move |hook, _: &Step, argument| {
        if hook != ENCODE && hook != DECODE {
            return Ok(0);
        }
        Slot::In.read(&mut given);
        out.clear();
        if hook == ENCODE {
            serializer.encode(&given, &mut out)?;
        } else {
            let limit = argument as usize;
            serializer
                .decode(&given, &mut out, limit)
                .inspect_err(|error| {
                    if error.is::<TooLarge>() {
                        overrun(limit);
                    }
                })?;
        }
        Slot::Out.write(&out);
        Ok(0)
    };
    Ok((0, Box::new(hooks)))
}

/// Has the host fail the call with its own error for a result that is too large.
fn overrun(limit: usize) {
    // SAFETY: the host refuses the length before it looks at the address.
    unsafe { abi::write(Slot::Out, std::ptr::null(), limit + 1) }
}

pub fn coordinator<T: Coordinator>(setup: &Setup) -> Result<(i32, Hooks)> {
    let (mut coordinator, mut frame) = (T::start(setup)?, Vec::new());
    let hooks = move |hook, _: &Step, argument| match hook {
        SEND => {
            Slot::In.read(&mut frame);
            coordinator.send(argument as Task, &frame).map(|()| 0)
        }
        RECEIVE => {
            frame.clear();
            let timeout = u64::try_from(argument).ok().map(Duration::from_millis);
            let Some(sender) = coordinator.receive(timeout, &mut frame)? else {
                return Ok(-1);
            };
            Slot::Out.write(&frame);
            Ok(sender as i32)
        }
        PATIENCE => Ok(coordinator
            .patience(argument as u32)
            .map_or(0, |wait| links::milliseconds(wait).max(1))),
        _ => Ok(0),
    };
    Ok((0, Box::new(hooks)))
}
