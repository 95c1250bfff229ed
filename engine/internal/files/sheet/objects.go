package sheet

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/troposcope/troposcope/engine/fault"
)

// object is a row as JSON.
type object struct {
	line int
	json string
}

// member is a key of a row and its value. Keys of nested objects are joined with dots.
type member struct {
	key string
	cell
}

func numbered(items []string, read func(string) (string, error)) func() (object, error) {
	done := 0
	return func() (object, error) {
		if done++; done > len(items) {
			return object{}, io.EOF
		}
		text, err := read(items[done-1])
		return object{done, text}, err
	}
}

func cellOf(value gjson.Result) cell {
	switch {
	case value.Type == gjson.JSON:
		return cell{value.Raw, listCell}
	case value.Raw == "NaN":
		return cell{}
	case value.Type == gjson.Number:
		return cell{value.Raw, numberCell}
	}
	return cell{text: Clean(value.String())}
}

// members lists an object's values, and those within its lists that the user gave a path to.
func (o Options) members(row gjson.Result, prefix string, into []member) []member {
	const longestPrefix = 200
	row.ForEach(func(key, value gjson.Result) bool {
		name := prefix + Clean(key.Str)
		if value.IsObject() && len(name) < longestPrefix {
			into = o.members(value, name+".", into)
			return true
		}
		into = append(into, member{name, cellOf(value)})
		if value.IsArray() && len(o.Columns) > 0 {
			for _, path := range slices.Compact(slices.Sorted(maps.Values(o.Columns))) {
				if rest, ok := strings.CutPrefix(path, name+"."); ok && value.Get(rest).Exists() {
					into = append(into, member{path, cellOf(value.Get(rest))})
				}
			}
		}
		return len(into) <= maxColumns
	})
	return into
}

func keysOf(members []member) (keys []string) {
	for _, m := range members {
		keys = append(keys, m.key)
	}
	return keys
}

// startObjects takes the columns from the first rows. A later row may add to them.
func (r *Reader) startObjects(format string, next func() (object, error)) error {
	r.format = format
	index := map[string]int{}
	rows := &lookahead{rest: func() (record, error) {
		row, err := next()
		if err != nil {
			return record{}, err
		}
		known, members := len(index), r.options.members(gjson.Parse(row.json), "", make([]member, 0, len(index)))
		for _, m := range members {
			if _, ok := index[m.key]; !ok {
				index[m.key], r.columns = len(index), append(r.columns, m.key)
			}
		}
		if len(index) > maxColumns {
			return record{}, r.errorAt(row.line, "the rows have more than the limit of %d different keys", maxColumns)
		}
		cells, given := make([]cell, len(index)), make([]bool, len(index))
		for _, m := range members {
			i := index[m.key]
			if cells[i] = m.cell; given[i] {
				cells[i] = cell{kind: twiceCell}
			}
			given[i] = true
		}
		if len(index) > known && r.bound != nil {
			err = r.rebind(row.line)
		}
		return record{row.line, cells}, err
	}}
	r.next = rows.next
	if rows.fill(headRows); len(rows.head) > 0 {
		return nil
	} else if errors.Is(rows.err, io.EOF) {
		return fault.Input("%s has no rows", r.name)
	}
	return rows.err
}

// rebind lets a key that first comes late serve a field, unless earlier rows were read from another.
func (r *Reader) rebind(line int) error {
	earlier := r.bound
	err := r.bind()
	for _, field := range r.options.Fields {
		if was, ok := earlier[field.Name]; ok && field.Optional && err == nil {
			r.bound[field.Name] = was
		} else if ok && r.bound[field.Name] != was {
			return r.errorAt(line, "the %s is under %s here, but under %s above: use one key",
				field.Name, quote(r.columns[r.bound[field.Name]]), quote(r.columns[was]))
		}
	}
	return err
}

// frame gives the rows of an object that holds a whole table the way pandas and R write one: as
// "columns" and "data", by column, or by row label. It gives none for any other object.
func (o Options) frame(whole gjson.Result) (rows []string) {
	names, parts := whole.Get("@keys").Array(), whole.Get("@values").Array()
	if columns, data := whole.Get("columns").Array(), whole.Get("data").Array(); len(columns) > 0 {
		for _, row := range data {
			if !row.IsArray() || len(row.Array()) != len(columns) {
				return nil
			}
			rows = append(rows, objectOf(columns, row.Array()))
		}
		return rows
	}
	if len(parts) == 0 || o.Sheet != "" || slices.ContainsFunc(parts, func(part gjson.Result) bool { return part.Type != gjson.JSON }) {
		return nil
	}
	if !o.isRow(objectOf(names, nil)) {
		for _, part := range parts {
			if rows = append(rows, part.Raw); !part.IsObject() || len(rows) == 1 && !o.isRow(part.Raw) {
				return nil
			}
		}
		return rows
	}
	byRow := make([][]gjson.Result, len(parts[0].Get("@values").Array()))
	for _, column := range parts {
		items := column.Get("@values").Array()
		if column.Get("@keys").Raw != parts[0].Get("@keys").Raw || slices.ContainsFunc(items, gjson.Result.IsObject) {
			return nil
		}
		for i, item := range items {
			byRow[i] = append(byRow[i], item)
		}
	}
	for _, values := range byRow {
		rows = append(rows, objectOf(names, values))
	}
	return rows
}

func (o Options) isRow(object string) bool {
	matches, complete := o.fit(keysOf(o.members(gjson.Parse(object), "", nil)))
	return matches > 0 && complete
}

// objectOf joins names to values, or to null where there are none.
func objectOf(names, values []gjson.Result) string {
	pairs := make([]string, len(names))
	for i, name := range names {
		if pairs[i] = string(gjson.AppendJSONString(nil, name.String())) + ":null"; values != nil {
			pairs[i] = strings.TrimSuffix(pairs[i], "null") + values[i].Raw
		}
	}
	return "{" + strings.Join(pairs, ",") + "}"
}
