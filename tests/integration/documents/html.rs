//! Web pages and Markdown.

use contract_document::ErrorKind;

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
        ("100<sup>1</sup> <del>20</del>15 in<wbr>voi&shy;ce", "100 1 20 15 invoice"),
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
