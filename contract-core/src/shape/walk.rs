//! Walks an outline with the path of each part.

use super::{Form, Outline, Part, Rest};

impl Outline {
    /// Calls `each` with every part, its path, and the count of objects around it within its
    /// definition. A definition is walked once, at the first path that leads to it.
    pub(crate) fn walk<E>(
        &self,
        each: &mut dyn FnMut(&Part, &str, usize) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut entered = std::collections::HashSet::new();
        let mut waiting = vec![(&self.root, String::new(), 0)];
        while let Some((part, path, depth)) = waiting.pop() {
            each(part, &path, depth)?;
            let inner: Vec<_> = match &part.form {
                Form::Reference(index) if entered.insert(*index) => {
                    vec![(&self.definitions[*index].part, path, 0)]
                }
                Form::Object(object) => {
                    let fields = object.fields.iter().map(|field| {
                        (
                            &field.part,
                            format!("{path}/{}", field.name.replace('~', "~0").replace('/', "~1")),
                        )
                    });
                    let values = if let Rest::Entries { value, .. } = &object.rest {
                        Some((&**value, format!("{path}/*")))
                    } else {
                        None
                    };
                    fields.chain(values).map(|(part, path)| (part, path, depth + 1)).collect()
                }
                Form::List(_) | Form::Tuple(_) => part
                    .children()
                    .into_iter()
                    .map(|item| (item, format!("{path}/*"), depth))
                    .collect(),
                _ => {
                    part.children().into_iter().map(|child| (child, path.clone(), depth)).collect()
                }
            };
            waiting.extend(inner.into_iter().rev());
        }
        Ok(())
    }
}
