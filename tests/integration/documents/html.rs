//! Web pages and Markdown.

use contract_document::ErrorKind;

use super::written::{base64, png};
use super::{assert_error, assert_near, read, text};

#[test]
fn a_page_is_the_text_that_a_browser_shows() {
    for (html, shown) in [
        ("<b>Total:</b>\n  <a href=x><i>12</i></a>&nbsp;&euro;", "Total: 12 €"),
        ("<title>a</title><style>b{}</style><script>if (1<2) '</p>'</script>c<!-- d -->", "c"),
        ("<div style='Display: none'><div>a</div>b</div><p hidden>c<p>d", "d"),
        ("a<h2>Terms</h2>b<br>c", "a\n\n## Terms\n\nb\nc"),
        (
            "<ul><li>5 pens<li><p>ink</p></ul><ol start=3><li>c<li>d</ol>",
            "• 5 pens\n• ink\n\n3. c\n4. d",
        ),
        ("<pre>a   1\nb   2</pre>", "a   1\nb   2"),
        ("100<sup>1</sup> <del>20</del>15 in<wbr>voi&shy;ce", "100 1 ~~20~~15 invoice"),
        ("<span class=l>Qty 2</span><span class=r>4.00</span>", "Qty 2 4.00"),
        (
            "Name<input value=Ada><input type=hidden value=x><select><option>a<option selected>b</select>",
            "Name Ada b",
        ),
    ] {
        assert_eq!(text("a.html", html), shown);
    }
}

#[test]
fn a_row_is_one_line_with_each_cell_in_its_column() {
    for (rows, shown) in [
        (
            "<tr><th>a<th>b<th>c<tr><td><p>x</p><p>y</p><td><td>1<tr><td>z<td>2",
            "a | b | c\nx y |  | 1\nz | 2 |",
        ),
        (
            "<tr><td rowspan=2>a<td>b<td>c<tr><td>d<td>e<tr><td colspan=2>f<td>g",
            "a | b | c\n| d | e\nf |  | g",
        ),
        ("<tr><td>a<td>&nbsp;<td>1<tr><td hidden>x<td>b<td><td>2", "a | 1\nb | 2"),
        ("<tr><td>Net<br>Total<td>10.00<br>12.00", "Net | 10.00\nTotal | 12.00"),
        ("<tr><td><table><tr><td>Pen<tr><td>blue</table><td>3", "Pen blue | 3"),
        ("<tr><td>Menu<td><table><tr><td>a<td>1<tr><td>b<td>2</table>", "Menu\n\na | 1\nb | 2"),
        ("<caption>Sums</caption><tr><td>a<td>1", "Sums\n\na | 1"),
    ] {
        assert_eq!(text("a.html", format!("<table>{rows}</table>")), shown);
    }
    let wide = format!("<table><tr>{}", "<td>some words in a cell".repeat(500));
    assert_eq!(text("a.html", wide).lines().count(), 1);
}

#[test]
fn labels_side_by_side_keep_their_own_values() {
    let page =
        read("a.html", "<table><tr><td>Supplier:<td>Kestrel<td>Customer:<td>Fernhill").unwrap();
    assert_near(&page, "Supplier", "Kestrel", "Fernhill");
}

#[test]
fn the_declared_charset_counts() {
    let gbk = b"<META http-equiv=Content-Type content='text/html; charset=GB2312'>\xba\xcf\xbc\xc6";
    assert_eq!(text("a.html", gbk), "合计");
    assert_eq!(text("a.html", b"<meta charset=\"iso-8859-1\">\x805"), "€5");
    assert_eq!(text("a.html", "\u{feff}<meta charset=gbk>合计"), "合计");
    assert_error(
        &read("a.html", b"<p>\xba\xcf\xbc\xc6").unwrap_err(),
        ErrorKind::Encoding,
        "not UTF-8",
    );
}

#[test]
fn deep_nesting_and_huge_spans_are_safe() {
    for tag in
        ["<div>", "<table><tr><td>", "<table><tr><td colspan=999999999 rowspan=999999999><td>"]
    {
        assert_eq!(text("a.html", tag.repeat(5000) + "deep"), "deep");
    }
    assert_eq!(text("a.md", ">".repeat(5000) + "deep"), "deep");
}

#[test]
fn markdown_grounds_as_it_is_rendered() {
    let markdown = "---\ndate: 2027-03-04\n---\n# Bill\n**Total:** 12\n_Tax:_ `2`\n\nItem|Qty|Price\n-|-|-\nPen|3|\nInk||[4.5](http://a.example/7)\n";
    let bill = read("a.MD", markdown).unwrap();
    assert_near(&bill, "Total", 12, 2);
    assert_near(&bill, "Qty", 3.0, 4.5);
    assert_near(&bill, "Price", 4.5, 7.0);
    assert!(
        bill.source().text().starts_with("date: 2027-03-04\n\n# Bill\n\nTotal: 12\nTax: 2\n\n")
    );
}

#[test]
fn numbers_are_joined_only_where_a_browser_shows_one() {
    for (html, shown) in [
        (
            "<div style='display:flex'><span>No. 1042</span><span>15.00</span></div>",
            "No. 1042  | 15.00",
        ),
        ("<p style='DISPLAY : flex !important'>Qty 2<b>150</b>left", "Qty 2  | 150  | left"),
        ("<p style=display:flex><b>15</b><b>.99</b>", "15.99"),
        ("<span style=display:block>Total 12</span>50 High St", "Total 12\n50 High St"),
        ("<p style=display:grid><a>12</a><a>50</a>", "12\n50"),
        ("<p style=display:flex;flex-direction:column><a>12</a><a>50</a>", "12\n50"),
        ("<p>No. 7<span style=float:right>15.00</span>", "No. 7  | 15.00"),
        ("7<span style=display:inline-block>15</span>3", "7  15  3"),
        ("<a><b>2</b></a><i>150</i>", "2  150"),
        ("<b>1</b>,200 <b>1</b><i>,200</i> <b>1</b>200 <b>A</b><i>4</i>", "1,200 1,200 1200 A4"),
        ("<div style=display:inline>1</div>,200", "1,200"),
        ("H<sub>2</sub>O 101<sub>2</sub>", "H2O 101  2"),
        (
            "<table><tr><td style=display:block>a<td><p style=display:flex><b>1</b><b>2</b>",
            "a | 1  2",
        ),
        ("<ol><li value=7>a<li>b</ol>", "7. a\n8. b"),
    ] {
        assert_eq!(text("a.html", html), shown);
    }
}

#[test]
fn an_empty_item_of_a_flex_row_keeps_its_column() {
    let row = |cells: [&str; 3]| {
        format!("<div style=display:flex><span>{}</span></div>", cells.join("</span><span>"))
    };
    let rows = [["Item", "Debit", "Credit"], ["Refund", "", "45.10"], ["Paper", "88.00", ""]];
    let page = read("a.html", rows.map(row).concat()).unwrap();
    assert_near(&page, "Debit", 88.0, 45.1);
    assert_near(&page, "Credit", 45.1, 88.0);
}

#[test]
fn text_that_is_struck_out_is_marked_as_in_markdown() {
    for (html, shown) in [
        ("Was <del>99.00 <b>a</b> year </del>79", "Was ~~99.00 a year~~ 79"),
        ("<s>1</s> and <strike>2</strike>", "~~1~~ and ~~2~~"),
        ("<p style='text-decoration: red line-through'>a<br>b<p>c", "~~a~~\n~~b~~\n\nc"),
        (
            "<table><tr style=text-decoration-line:line-through><td>a<td>1<tr><td>b<td>2",
            "~~a~~ | ~~1~~\nb | 2",
        ),
    ] {
        assert_eq!(text("a.html", html), shown);
    }
    assert_eq!(text("a.md", "~~99~~ <del>98</del>"), "~~99~~ ~~98~~");
    assert_near(&read("a.html", "Total <s>99.00</s> 79.00<br>Tax 5").unwrap(), "Total", 79, 5);
}

#[test]
fn a_picture_inside_the_page_is_named_unless_it_is_a_logo() {
    let unread = |width, height, attributes: &str| {
        let data = base64(&png(width, height));
        let html = format!("See <img {attributes} src='data:image/png;base64,{data}'>");
        let count = |name| read(name, &html).unwrap().unread().len();
        assert_eq!(count("a.html"), count("a.md"));
        count("a.html")
    };
    assert_eq!(unread(1200, 1600, ""), 1);
    assert_eq!(unread(1200, 1600, "width=200"), 1);
    assert_eq!(unread(900, 250, ""), 1);
    assert_eq!(unread(900, 250, "style='width: 180px'"), 0);
    assert_eq!(unread(900, 250, "alt='Kestrel Logo'"), 0);
    assert_eq!(unread(600, 120, ""), 0);
    assert_eq!(unread(1, 1, ""), 0);
    let framed = read("a.html", "See <iframe src='data:application/pdf;base64,JVBE'></iframe>");
    assert_error(&framed.unwrap().unread()[0], ErrorKind::Unsupported, "a file inside the page");
}

#[test]
fn markdown_keeps_what_only_looks_like_markup() {
    for (markdown, shown) in [
        ("Dear <Customer Name>, <b>hi</b><br>`<x>`", "Dear <Customer Name>, hi\n<x>"),
        ("<Title>\n**Total** 5", "<Title>\nTotal 5"),
        ("2*3*4 and 2**3**4", "2*3*4 and 2**3**4"),
        ("*a* **1**,200 合计**12**元", "a 1,200 合计12元"),
        ("Fee[^a]\n\n[^a]: 12.50", "Fee[^a]\n\n[^a]:\n\n12.50"),
    ] {
        assert_eq!(text("a.md", markdown), shown);
    }
    let wide = read("a.md", "a|b\n-|-\n1|2|3").unwrap();
    assert_error(&wide.unread()[0], ErrorKind::Damaged, "past its table's heading");
    assert_eq!(read("a.md", "|a|b|\n|-|-|\n|1|2|\n|3|\n\nc").unwrap().unread(), []);
}
