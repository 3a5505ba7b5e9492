//! The one thing that the page needs of `wasm-bindgen`'s program. Built from here, it always has the
//! version in Cargo.lock, as it must, and nothing has to be installed.

use std::{env, error::Error};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &env::args_os().collect::<Vec<_>>()[..] else {
        return Err("expected a WebAssembly module and a folder".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("solver").web(true)?.typescript(true);
    bindgen.omit_default_module_path(false).remove_name_section(true).generate(folder)?;
    Ok(())
}
