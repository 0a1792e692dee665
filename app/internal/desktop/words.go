//go:build desktop

package desktop

import (
	"cmp"
	"strings"
)

var japanese = map[string]string{
	"File":                  "ファイル",
	"New thread":            "新しいスレッド",
	"Open folder…":          "フォルダーを開く…",
	"Settings":              "設定",
	"Quit":                  "終了",
	"Edit":                  "編集",
	"Undo":                  "元に戻す",
	"Redo":                  "やり直す",
	"Cut":                   "切り取り",
	"Copy":                  "コピー",
	"Paste":                 "貼り付け",
	"Select all":            "すべて選択",
	"View":                  "表示",
	"Zoom in":               "拡大",
	"Zoom out":              "縮小",
	"Actual size":           "実際のサイズ",
	"Open a project folder": "プロジェクトのフォルダーを開く",
}

func worded(english, language string) string {
	if language == "ja" {
		return cmp.Or(japanese[english], english)
	}
	return english
}

// systemLanguage is a first guess. The page knows better, and says so once it has loaded.
func systemLanguage(getenv func(string) string) string {
	if strings.HasPrefix(cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG")), "ja") {
		return "ja"
	}
	return "en"
}
