"""Small closed classes of words that rules refer to, as folded keys."""

# The English letters as Urdu spells them, in initials and abbreviations.
LETTER_NAMES = frozenset(
    "اے بی سی ڈی ای ایف جی ایچ آئی جے کے ایل ایم این او پی کیو آر ایس ٹی یو وی ڈبلیو ایکس وائی زیڈ".split()
)
# Those that are common words too.
AMBIGUOUS_LETTER_NAMES = frozenset("سی جی آئی کے پی بی وی".split())
TITLES = frozenset("Dr Mr Mrs Ms Prof St No Rs Vol vol pp vs Lt Gen Col Capt".split())
# Verb forms with which a clause usually ends.
CLAUSE_ENDS = frozenset(
    "ہے ہیں ہوں ہو تھا تھی تھے تھیں گا گی گے گیا گئی گئے گئیں ہوا ہوئی ہوئے ہوگا ہوگی ہونگے کیا دیا لیا دی "
    "چاہیے جائے جائیں کریں کرے سکے رہا رہی رہے".split()
)
# Words that cannot open a sentence, so that a quotation or question before them is part of theirs.
CONTINUERS = frozenset("کا کی کے کو نے سے پر تک والا والی والے نامی کہہ کہتے کہنے جیسا جیسی وغیرہ".split())
# Words that carry a clause on after a quotation inside it, though elsewhere they can open a sentence.
CONJUNCTIONS = frozenset("اور تو لیکن مگر بلکہ تاکہ یا".split())
# Finite verbs of saying and thinking, with which a speech tag ends.
SPEECH_VERBS = frozenset(
    stem + ending
    for stems, endings in (
        ("کہ بول پوچھ پکار چیخ سوچ ٹوک ڈانٹ چہک گرج دھاڑ للکار", "ا ی ے یں تا تی تے"),
        ("بتا فرما چلا سمجھا دہرا بڑبڑا منمنا غرا گڑگڑا ہکلا", "یا ئی ئے ئیں تا تی تے"),
    )
    for stem in stems.split()
    for ending in endings.split()
) - {"کہی", "کہے", "کہیں"}
# Words that make a verb of saying with a light verb after them.
SPEECH_WORDS = frozenset(
    "جواب سوال آواز عرض دریافت استفسار اعلان حکم مشورہ وضاحت سرگوشی التجا درخواست فریاد شکایت تسلی لقمہ نعرہ اصرار "
    "گویا مخاطب کہنے پوچھنے بولنے بتانے فرمانے سوچنے چلانے چیخنے بول پوچھ پکار چیخ کہہ".split()
)
LIGHT_VERBS = frozenset(
    "کیا کی دیا دی ہوا ہوئی ہوئے رہا رہی رہے آئی "
    "لگا لگی لگے لگیں لگایا لگائی اٹھا اٹھی اٹھے پڑا پڑی پڑے دیتا دیتی دیتے کرتا کرتی کرتے ملا".split()
)
# What a heading can have before its number.
SECTION_NAMES = frozenset("باب فصل حصہ دفعہ شق سبق سوال جدول شکل مشق نمبر".split())
# Of several letters, and used as numbers in a list.
ITEM_LABELS = frozenset("الف ii iii iv vi vii viii ix II III IV VI VII VIII IX".split())
POSTPOSITIONS = frozenset("کا کی کے کو نے سے میں پر تک".split())
# Affixes that are often written apart, and are no common word on their own.
PREFIXES = frozenset("بد بے با غیر نیم".split())
SUFFIXES = frozenset(
    "مند مندی مندوں مندانہ دار داری داروں داریاں داریوں گاہ گاہوں گاہیں انگیز انگیزی آمیز زدہ یافتہ شدہ کردہ "
    "گردی خانہ خانے فروش فروشی پرست پرستی پسندی سازی گیر گیری ترین".split()
)
# What stands between the two halves of a reduplication: دن بہ دن.
LINKERS = frozenset("بہ ب در".split())
# Affixes that repair joins to their word, where the joined spelling is in use.
BOUND_PREFIXES = frozenset({"نا"})
BOUND_SUFFIXES = frozenset("مند مندی مندوں مندانہ".split())
