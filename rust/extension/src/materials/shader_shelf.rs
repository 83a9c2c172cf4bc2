//! Keeps the shaders that we have made, so that a chunk or an effect that comes back compiles nothing.

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;

/// Those that nothing uses are dropped once there are more than this.
const MOST_UNUSED: usize = 64;

pub struct ShaderShelf<Key, Made>(HashMap<Key, Rc<Made>>);

impl<Key, Made> Default for ShaderShelf<Key, Made> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<Key: Eq + Hash, Made> ShaderShelf<Key, Made> {
    pub fn get<Error>(
        &mut self,
        key: Key,
        make: impl FnOnce() -> Result<Made, Error>,
    ) -> Result<Rc<Made>, Error> {
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        let is_used = |made: &Rc<Made>| Rc::strong_count(made) > 1;
        if self.0.values().filter(|made| !is_used(made)).count() > MOST_UNUSED {
            self.0.retain(|_, made| is_used(made));
        }
        Ok(self.0.entry(key).or_insert(Rc::new(make()?)).clone())
    }
}
