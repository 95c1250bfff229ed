package sheet

import "slices"

// frame gives the rows of a JSON object that holds a whole table the way pandas and R write one: by
// column, by row label, or as "columns" and "data". It gives none for any other object.
func (o Options) frame(data []byte) []object {
	parts := itemsOf(data)
	keys := keysOf(parts)
	if names, rows := slices.Index(keys, "columns"), slices.Index(keys, "data"); names >= 0 && rows >= 0 {
		return splitFrame(itemsOf(parts[names].list), itemsOf(parts[rows].list))
	}
	if len(parts) == 0 || o.Sheet != "" || slices.ContainsFunc(parts, func(part member) bool { return part.kind != listCell }) {
		return nil
	}
	if matches, complete := o.fit(keys); matches > 0 && complete {
		return columnFrame(parts)
	}
	var rows []object
	for i, part := range parts {
		if part.list[0] != '{' {
			return nil
		}
		rows = append(rows, object{i + 1, itemsOf(part.list)})
	}
	if matches, complete := o.fit(keysOf(rows[0].members)); matches == 0 || !complete {
		return nil
	}
	return rows
}

// itemsOf lists the members of an object, or the items of an array with no keys. It gives none if the JSON is faulty.
func itemsOf(data []byte) (items []member) {
	p := &parser{data: data}
	add := func(key string) error {
		value, err := p.value()
		items = append(items, member{key, value})
		return err
	}
	var err error
	switch p.peek() {
	case '{':
		err = p.eachKey(add)
	case '[':
		err = p.each(']', func() error { return add("") })
	}
	if err != nil {
		return nil
	}
	return items
}

func splitFrame(names, data []member) (rows []object) {
	for i, row := range data {
		members := itemsOf(row.list)
		if len(members) != len(names) || len(members) == 0 || row.list[0] != '[' {
			return nil
		}
		for c := range members {
			members[c].key = names[c].text
		}
		rows = append(rows, object{i + 1, members})
	}
	return rows
}

// columnFrame needs columns of one length, and with the same row labels if they have any.
func columnFrame(columns []member) (rows []object) {
	var labels []string
	for c, column := range columns {
		items := itemsOf(column.list)
		if c == 0 {
			labels, rows = keysOf(items), make([]object, len(items))
		}
		if !slices.Equal(keysOf(items), labels) {
			return nil
		}
		for i, item := range items {
			if item.kind == listCell && item.list[0] == '{' {
				return nil
			}
			rows[i] = object{i + 1, append(rows[i].members, member{column.key, item.cell})}
		}
	}
	return rows
}
