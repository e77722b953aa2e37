"""A line of ordinary text for each legacy encoding, by the name of Python's codec."""

_JAPANESE = "設定ファイルを読み込んでから、サーバーの表示を更新します。\n"
_RUSSIAN = "Прочитайте файл настроек и перезапустите сервер после обновления.\n"
_POLISH = "Proszę wczytać ustawienia, a następnie uruchomić usługę jeszcze raz, śledząc błędy.\n"

SAMPLES = {
    "gbk": "读取配置文件，然后重新启动服务器并检查日志。\n",
    "gb18030": "读取配置文件，然后重新启动服务器并检查日志𠮷。\n",
    "big5": "讀取設定檔，然後重新啟動伺服器並檢查許多記錄。\n",
    "cp932": _JAPANESE,
    "euc_jp": _JAPANESE,
    "iso2022_jp": _JAPANESE,
    "cp949": "설정 파일을 읽은 다음 서버를 다시 시작합니다.\n",
    "cp1251": _RUSSIAN,
    "koi8_r": _RUSSIAN,
    "cp866": _RUSSIAN,
    "iso8859_5": _RUSSIAN,
    "cp1250": _POLISH,
    "iso8859_2": _POLISH,
    "cp1252": "Après la mise à jour, redémarrez le serveur – coût : 5 €.\n",
    "cp1253": "Διαβάστε το αρχείο ρυθμίσεων και ξεκινήστε ξανά τον διακομιστή.\n",
    "cp1254": "Ayar dosyasını okuyun ve değişiklikten sonra sunucuyu yeniden başlatın.\n",
    "cp1255": "קראו את קובץ ההגדרות והפעילו מחדש את השרת.\n",
    "cp1256": "اقرأ ملف الإعدادات ثم أعد تشغيل الخادم.\n",
    "cp1257": "Perskaitykite nustatymų failą ir iš naujo paleiskite serverį, ačiū.\n",
    "cp874": "อ่านไฟล์การตั้งค่าแล้วเริ่มเซิร์ฟเวอร์ใหม่\n",
}
