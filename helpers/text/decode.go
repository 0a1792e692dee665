// Package text turns bytes into text, and has the small helpers for wording it.
package text

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"fanout/helpers/say"
)

// Encoding is what a file that is not Unicode is taken to be in. The zero value is Windows-1252, assumed.
type Encoding struct {
	// Name is as in Encodings, or any other label of the WHATWG Encoding Standard.
	Name string
	// Chosen says that the user named it. Otherwise it follows the system's language.
	Chosen bool
}

// UTF8 reads what is not Unicode as UTF-8 all the same, with U+FFFD for the stray bytes.
var UTF8 = Encoding{Name: "UTF-8"}

// Codec returns the encoder and decoder.
func (e Encoding) Codec() encoding.Encoding {
	if codec, err := htmlindex.Get(e.Name); err == nil {
		return codec
	}
	return charmap.Windows1252
}

// legacy has what Excel and Notepad save in, by the system's language.
var legacy = []struct{ name, languages string }{
	{"Windows-1252", ""},
	{"Shift-JIS", "ja"},
	{"GBK", "zh"},
	{"Big5", "zh-tw zh-hk zh-mo zh-hant"},
	{"EUC-KR", "ko"},
	{"Windows-1250", "cs hr hu pl ro sk sl sq"},
	{"Windows-1251", "be bg kk mk ru sr uk"},
	{"Windows-1253", "el"},
	{"Windows-1254", "az tr"},
	{"Windows-1255", "he"},
	{"Windows-1256", "ar fa ur"},
	{"Windows-1257", "et lt lv"},
	{"Windows-1258", "vi"},
	{"Windows-874", "th"},
}

// Encodings lists those to offer in a menu.
func Encodings() (names []string) {
	for _, each := range legacy {
		names = append(names, each.name)
	}
	return names
}

// ForLanguage returns the encoding of a language such as ja_JP.UTF-8 or zh-Hant-TW.
func ForLanguage(tag string) (found Encoding) {
	tag = strings.NewReplacer("_", "-", ".", "-", "@", "-").Replace(strings.ToLower(tag)) + "-"
	found.Name = legacy[0].name
	for _, each := range legacy {
		for language := range strings.FieldsSeq(each.languages) {
			if strings.HasPrefix(tag, language+"-") {
				found.Name = each.name
			}
		}
	}
	return found
}

// Named returns the encoding that a user has chosen.
func Named(name string) (Encoding, error) {
	codec, err := htmlindex.Get(name)
	// In ISO-2022-JP a byte's meaning depends on all before it, so no edit could keep the other bytes.
	if err != nil || codec == encoding.Replacement || codec == japanese.ISO2022JP {
		return Encoding{}, say.Refuse("%q is not an encoding that Fanout knows; choose one such as %s", name, strings.Join(Encodings()[:5], ", "))
	}
	for _, usual := range append(Encodings(), "UTF-8", "UTF-16LE", "UTF-16BE") {
		if same, _ := htmlindex.Get(usual); same == codec {
			name = usual
		}
	}
	return Encoding{Name: name, Chosen: true}, nil
}

// Decoded is a file's text.
type Decoded struct {
	Text string
	// Encoding is the name of what it was read as. Assumed says that neither the file nor the user gave it.
	Encoding string
	Assumed  bool
	// Mark is its byte-order mark, and Codec turns text into what follows that.
	Mark  string
	Codec encoding.Encoding
}

var marks = []Decoded{
	{Mark: "\xef\xbb\xbf", Encoding: "UTF-8", Codec: unicode.UTF8},
	{Mark: "\xff\xfe\x00\x00", Encoding: "UTF-32", Codec: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{Mark: "\x00\x00\xfe\xff", Encoding: "UTF-32", Codec: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{Mark: "\xff\xfe", Encoding: "UTF-16", Codec: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{Mark: "\xfe\xff", Encoding: "UTF-16", Codec: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// Decode reads a file as its byte-order mark says, or else as UTF-8 if it is that, or else in the
// legacy encoding. If the bytes do not fit, it returns an error, and a text with U+FFFD for them.
func Decode(data []byte, legacy Encoding) (Decoded, error) {
	d := choose(data, legacy)
	body := data[len(d.Mark):]
	if d.Codec == unicode.UTF8 && utf8.Valid(body) {
		d.Text = string(body)
		return d, nil
	}
	decoded, _ := d.Codec.NewDecoder().Bytes(body) // it replaces what it cannot read
	d.Text = string(decoded)
	good, _, unfit := strings.Cut(d.Text, "\uFFFD")
	switch line := 1 + strings.Count(good, "\n"); {
	case !unfit:
		return d, nil
	case d.Mark != "":
		return d, say.Refuse("line %d is not %s, as the file's byte-order mark says that it is; save the file again as UTF-8", line, d.Encoding)
	case d.Codec == unicode.UTF8:
		return d, say.Refuse("line %d is not UTF-8; save the file as UTF-8, or choose its encoding", line)
	default:
		return d, say.Refuse("the file is not UTF-8, and line %d is not %s either; save it as UTF-8, or choose its encoding", line, d.Encoding)
	}
}

func choose(data []byte, legacy Encoding) Decoded {
	for _, marked := range marks {
		if bytes.HasPrefix(data, []byte(marked.Mark)) {
			return marked
		}
	}
	// ASCII in UTF-16, and all of ISO-2022-JP, which a web page can declare, is valid UTF-8 too.
	name, codec := cmp.Or(legacy.Name, "Windows-1252"), legacy.Codec()
	disguised := strings.HasPrefix(strings.ToUpper(name), "UTF-16") && bytes.IndexByte(data, 0) >= 0 || codec == japanese.ISO2022JP
	if !disguised && utf8.Valid(data) {
		return Decoded{Encoding: "UTF-8", Codec: unicode.UTF8}
	}
	return Decoded{Encoding: name, Assumed: !legacy.Chosen, Codec: codec}
}

// Start prepares the first limit bytes of a longer file for Decode, which would take UTF-8 that
// ends in the middle of a character for another encoding.
func Start(data []byte, limit int) []byte {
	for end := len(data); len(data) >= limit && end > max(len(data)-utf8.UTFMax, 0); end-- {
		if utf8.Valid(data[:end]) {
			return data[:end]
		}
	}
	return data
}
