//! Writes the `impl`: short calls into `contract-core`, where the work is done.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Path, Type};

use crate::attribute::{Attributes, Wire};
use crate::demand::{self, Annotation, Subject, dated};
use crate::generics;
use crate::model::{Body, Content, Field, Model, Names, Tagging, Variant};

pub(crate) fn implementation(model: &Model<'_>) -> TokenStream {
    let Model { input, root, attributes, .. } = model;
    let ident = &input.ident;
    let generics = generics::bounded(model);
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let writer = Writer {
        root,
        private: quote!(#root::__private),
        allows_unknown: attributes.key("allow_unknown_fields").is_some(),
    };
    let private = &writer.private;
    let name = attributes.name.iter();
    let version = attributes.version.iter();
    let kind = dated(&own_kind(model), &attributes.annotations);
    let subject = Subject {
        ty: quote!(Self),
        build: quote!(#private::build::<Self>),
        collection: quote!(Self),
    };
    let part = writer.annotated(&writer.body(&model.body), attributes, &subject, None);
    quote! {
        #[automatically_derived]
        impl #parameters #root::Contract for #ident #arguments #bounds {
            #(const NAME: ::core::option::Option<&'static ::core::primitive::str> = #private::Some(#name);)*
            #(const VERSION: ::core::primitive::u32 = #version;)*
            const KIND: #private::Kind = #kind;

            fn describe(__types: &mut #root::Types) -> #root::Part {
                #private::define::<Self>(__types, |__types| #part)
            }
        }
    }
}

/// Keeps one mistake from breaking every use of the type.
pub(crate) fn stand_in(input: &DeriveInput, root: &Path) -> TokenStream {
    let generics = generics::owned(&input.generics, root);
    let (ident, (parameters, arguments, bounds)) = (&input.ident, generics.split_for_impl());
    quote! {
        #[automatically_derived]
        impl #parameters #root::Contract for #ident #arguments #bounds {
            fn describe(_: &mut #root::Types) -> #root::Part {
                #root::__private::unit()
            }
        }
    }
}

pub(crate) fn kind_of(wire: Option<&Type>, root: &Path) -> TokenStream {
    wire.map_or_else(
        || quote!(#root::__private::Kind::UNKNOWN),
        |wire| quote!(<#wire as #root::Contract>::KIND),
    )
}

fn own_kind(model: &Model<'_>) -> TokenStream {
    let root = &model.root;
    let kind = quote!(#root::__private::Kind);
    // A constant cannot depend on itself.
    let wrapped = |wire: Option<&Type>, annotations: &[Annotation]| {
        dated(
            &kind_of(wire.filter(|wire| !generics::holds_itself(wire, &model.input.ident)), root),
            annotations,
        )
    };
    let newtype = |inner: TokenStream| quote!(#inner.newtype());
    match &model.body {
        Body::Converted(wire) => newtype(wrapped(Some(wire), &[])),
        Body::Transparent(field) if field.deserialize_with.is_none() => {
            wrapped(field.wire_type(), &field.attributes.annotations)
        }
        Body::Transparent(field) | Body::Struct(Content::Newtype(field)) => {
            newtype(wrapped(field.wire_type(), &field.attributes.annotations))
        }
        Body::Struct(Content::Unit) => quote!(#kind::NULL),
        Body::Struct(Content::Tuple(_)) => quote!(#kind::TUPLE),
        Body::Struct(Content::Named(fields)) if !fields.iter().any(|field| field.is_flattened) => {
            quote!(#kind::STRUCT)
        }
        Body::Enum(Tagging::External, variants)
            if variants.iter().all(|variant| {
                matches!(variant.content, Content::Unit)
                    && !variant.is_untagged
                    && !variant.is_other
            }) =>
        {
            let names = variants.iter().flat_map(|variant| variant.names.all());
            quote!(#kind::names(&[#(#names),*]))
        }
        Body::Struct(_) | Body::Enum(..) => quote!(#kind::BUFFERED),
    }
}

struct Writer<'a> {
    root: &'a Path,
    private: TokenStream,
    allows_unknown: bool,
}

impl Writer<'_> {
    fn body(&self, body: &Body<'_>) -> TokenStream {
        let private = &self.private;
        match body {
            Body::Converted(wire) => quote!(__types.written_as::<Self, #wire>()),
            Body::Transparent(field) => self.field(field),
            Body::Struct(content) => {
                self.content(content).unwrap_or_else(|| quote!(#private::unit()))
            }
            Body::Enum(tagging, variants) => self.variants(tagging, variants),
        }
    }

    fn content(&self, content: &Content<'_>) -> Option<TokenStream> {
        let Self { private, allows_unknown, .. } = self;
        Some(match content {
            Content::Unit => return None,
            Content::Newtype(field) => self.field(field),
            Content::Tuple(fields) => {
                let items = fields.iter().map(|field| self.field(field));
                quote!(#private::tuple(#private::Vec::from([#(#items),*])))
            }
            Content::Named(fields) => {
                let members = fields.iter().map(|field| self.member(field));
                quote!({
                    let __members = #private::Vec::from([#(#members),*]);
                    #private::object(__types, #allows_unknown, __members)
                })
            }
        })
    }

    fn member(&self, field: &Field<'_>) -> TokenStream {
        let (private, part) = (&self.private, self.field(field));
        if field.is_flattened {
            return quote!(#private::Member::Flattened(#part));
        }
        let (Names { name, aliases }, has_default) = (&field.names, field.has_default);
        // Serde never calls a `with` function for an absent field.
        let may_be_absent = match (&field.deserialize_with, field.wire_type()) {
            (Some(_), _) => quote!(false),
            (None, None) => quote!(true),
            (None, wire) => {
                let kind = kind_of(wire, self.root);
                quote!(#kind.may_be_absent())
            }
        };
        quote!(#private::Member::Field {
            name: #name,
            aliases: &[#(#aliases),*],
            part: #part,
            has_default: #has_default,
            may_be_absent: #may_be_absent,
        })
    }

    fn field(&self, field: &Field<'_>) -> TokenStream {
        let (Self { root, private, .. }, ty) = (self, &field.original.ty);
        let part = match (field.wire_type(), &field.attributes.wire) {
            (Some(wire), _) => quote!(<#wire as #root::Contract>::describe(__types)),
            (None, Some(Wire::Schemars)) => quote!(#private::schemars::<#ty>(__types)),
            (None, _) => quote!(#private::unit()),
        };
        let build = field.deserialize_with.as_ref().map_or_else(
            || quote!(#private::build::<#ty>),
            |with| quote!(|__builder| #with(__builder)),
        );
        let builds = field
            .attributes
            .wire
            .as_ref()
            .map(|_| quote!(#private::Attribute::Check(#private::builds::<#ty>(#build))));
        let collection = if builds.is_some() { quote!(()) } else { quote!(#ty) };
        self.annotated(
            &part,
            &field.attributes,
            &Subject { ty: quote!(#ty), build, collection },
            builds,
        )
    }

    fn annotated(
        &self,
        part: &TokenStream,
        attributes: &Attributes,
        subject: &Subject,
        first: Option<TokenStream>,
    ) -> TokenStream {
        let private = &self.private;
        let description = attributes
            .description
            .as_ref()
            .map(|text| quote!(#private::Attribute::Description(#text)));
        let all: Vec<_> = first
            .into_iter()
            .chain(demand::attributes(&attributes.annotations, subject, private))
            .chain(description)
            .collect();
        if all.is_empty() {
            return part.clone();
        }
        quote!({
            let __part = #part;
            #private::annotate(__types, __part, #private::Vec::from([#(#all),*]))
        })
    }

    fn optional(&self, value: Option<TokenStream>) -> TokenStream {
        let private = &self.private;
        value.map_or_else(|| quote!(#private::None), |value| quote!(#private::Some(#value)))
    }

    fn case(&self, variant: &Variant<'_>) -> TokenStream {
        let (private, Names { name, aliases }, is_other) =
            (&self.private, &variant.names, variant.is_other);
        let description = self.optional(variant.description.as_ref().map(|text| quote!(#text)));
        let content = self.optional(self.content(&variant.content));
        quote!(#private::Case {
            name: #name,
            aliases: &[#(#aliases),*],
            description: #description,
            is_other: #is_other,
            content: #content,
        })
    }

    /// Serde tries the tagged variants together, and then each untagged one.
    fn variants(&self, tagging: &Tagging, variants: &[Variant<'_>]) -> TokenStream {
        let Self { private, allows_unknown, .. } = self;
        let (untagged, tagged): (Vec<_>, Vec<_>) =
            variants.iter().partition(|variant| variant.is_untagged);
        let tagging = match tagging {
            Tagging::External => quote!(External),
            Tagging::Internal(tag) => quote!(Internal(#tag)),
            Tagging::Adjacent(tag, content) => quote!(Adjacent(#tag, #content)),
        };
        let cases = tagged.iter().map(|variant| self.case(variant));
        let union = quote!({
            let __cases = #private::Vec::from([#(#cases),*]);
            #private::tagged(__types, #private::Tagging::#tagging, #allows_unknown, __cases)
        });
        if untagged.is_empty() {
            return union;
        }
        let first = (!tagged.is_empty()).then(|| {
            quote!(#private::Case {
                name: "tagged",
                aliases: &[],
                description: #private::None,
                is_other: false,
                content: #private::Some(#union),
            })
        });
        let indices = usize::from(first.is_some())..;
        let arms = untagged
            .iter()
            .map(|variant| variant.ident)
            .zip(indices)
            .map(|(ident, index)| quote!(Self::#ident { .. } => #index,));
        let cases = first.into_iter().chain(untagged.iter().map(|variant| self.case(variant)));
        quote!(#private::untagged(#private::Vec::from([#(#cases),*]), |__builder| {
            #private::build::<Self>(__builder).ok().map(|__value| match __value {
                #(#arms)*
                #[allow(unreachable_patterns)]
                _ => 0,
            })
        }))
    }
}
