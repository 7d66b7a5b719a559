# How letters sound, in IPA. A dialect changes what its parent says (see dialects.tsv), and all start from msa.
# These rules are model-labelled, and give the usual urban pronunciation.
#
#   letters          a consonant's usual sound
#   exceptions       words, with or without common affixes, in which letters sound otherwise
#   article_vowel    the vowel of ال
#   construct_vowel  the vowel before a ة that is said as t, where no case ending follows
#   his_vowel        the vowel before the pronoun ه, in place of a case ending
#   ay, aw           fatha and an unvowelled ي or و
#   pausal_an        whether ـًا is still -an before a pause

msa:
  letters:
    {ء: ʔ, أ: ʔ, إ: ʔ, ؤ: ʔ, ئ: ʔ, ب: b, ت: t, ث: θ, ج: dʒ, ح: ħ, خ: x, د: d, ذ: ð, ر: r, ز: z, س: s, ش: ʃ, ص: sˤ,
     ض: dˤ, ط: tˤ, ظ: ðˤ, ع: ʕ, غ: ɣ, ف: f, ق: q, ك: k, ل: l, م: m, ن: n, ه: h, و: w, ي: j, ى: j, ة: t,
     گ: ɡ, ڨ: ɡ, ڭ: ɡ, ݣ: ɡ, چ: tʃ, ڜ: tʃ, پ: p, ڤ: v, ڥ: v, ژ: ʒ}
  article_vowel: a
  construct_vowel: a
  his_vowel: u
  ay: aj
  aw: aw
  pausal_an: true

classical:
  pausal_an: false

iraqi:
  letters: {ق: ɡ, ض: ðˤ}
  article_vowel: i
  his_vowel: a
  ay: eː
  aw: oː
  exceptions:
    - &learned_qaf
      letters: {ق: q}
      words: >-
        موسيقى موسيقا قرآن ثقاف مثقف قانون قوانين اقتصاد قاهر قناة قنوات قسم قص رقم أرقام ارقام حقيق حقوق ديمقراطي مستقبل
        تقرير تقريب علاق قائم قرار موقع تطبيق قاموس قرن مقال نقاش تقدم مقدم تقني قضي
        عراق دقيق دقائق دقايق منطق فندق طاق بطاق فريق قطار قطر قدس قلم وقت حديق
    - letters: {ك: tʃ}
      words: كان كانت كانوا كلب كبير سمك حكي يحكي تحكي احكي أحكي كذب كذاب باكر كم سكين شباك ديك كف يبكي هيك

mosuli:
  letters: {ق: q, ك: k}
  his_vowel: u

gulf:
  letters: {ق: ɡ, ض: ðˤ}
  article_vowel: i
  his_vowel: a
  ay: eː
  aw: oː
  exceptions:
    - &koranic_qaf
      letters: {ق: q}
      words: قرآن ثقاف مثقف موسيقى موسيقا قاهر اقتصاد

kuwaiti: &coastal_gulf
  exceptions:
    - letters: {ج: j}
      words: رجال دجاج جديد جار جاهل مسجد واجد جاب جا
    - letters: {ك: tʃ}
      words: كلب سمك كذب كذاب باكر كم كذي سكين ديك
bahraini: *coastal_gulf
qatari: *coastal_gulf
emirati: *coastal_gulf

omani:
  letters: {ق: q, ج: ɡ}

saudi:
  article_vowel: a

hijazi:
  letters: {ث: t, ذ: d, ض: dˤ, ظ: zˤ}
  his_vowel: u

egyptian:
  letters: {ق: ʔ, ج: ɡ, ث: s, ذ: z, ظ: zˤ, چ: ʒ}
  article_vowel: i
  construct_vowel: i
  ay: eː
  aw: oː
  exceptions:
    - *koranic_qaf
    - &old_interdentals
      letters: {ث: t, ذ: d, ظ: dˤ}
      words: >-
        ثلاث اثنين إثنين ثنين ثماني ثمانين ثمان ثاني ثالث ثامن ثلاثمئة ثمانمئة كثير أكثر اكثر ثلج ثقيل ثوم ثعلب ثمن ثلث
        ذهب ذيل ذراع ذقن ذبح ذاب أخذ اخذ ياخذ خذ هذا هذه هذي كذب كذاب ظهر ظل نظيف عظم ظلمة

saidi:
  letters: {ق: ɡ, ج: dʒ}

sudanese:
  letters: {ق: ɡ, ج: ɟ, ث: s, ذ: z, ظ: zˤ}
  ay: eː
  aw: oː
  exceptions: [*old_interdentals]

levantine:
  letters: {ق: ʔ, ج: ʒ, ث: s, ذ: z, ظ: zˤ}
  article_vowel: i
  construct_vowel: i
  ay: eː
  aw: oː
  exceptions: [*koranic_qaf, *old_interdentals]

aleppine:
  letters: {ج: dʒ}

lebanese:
  ay: aj
  aw: aw

jordanian:
  letters: {ق: ɡ, ج: dʒ, ث: θ, ذ: ð, ظ: ðˤ}

gazan:
  letters: {ق: ɡ}

yemeni:
  letters: {ق: ɡ, ض: ðˤ}

taizzi_adeni:
  letters: {ق: q, ج: ɡ}

maghrebi:
  letters: {ج: ʒ, ث: t, ذ: d, ظ: dˤ}
  article_vowel: ə
  construct_vowel: ə
  ay: iː
  aw: uː

moroccan:
  exceptions:
    - letters: {ق: ɡ}
      words: قال قالت قالوا يقول تقول نقول كيقول قلت قول بقر قمر قاع

algerian:
  letters: {ج: dʒ, ڤ: ɡ}

oranese:
  letters: {ق: ɡ, ج: ʒ}

tunisian:
  letters: {ث: θ, ذ: ð, ظ: ðˤ, ض: ðˤ, ڤ: ɡ}
  article_vowel: i

libyan:
  letters: {ق: ɡ}
  article_vowel: i
  ay: eː
  aw: oː

mauritanian:
  letters: {ق: ɡ, ث: θ, ذ: ð, ظ: ðˤ, ض: ðˤ}
  ay: aj
  aw: aw

chadian:
  letters: {ق: ɡ, ج: ɟ, ث: t, ذ: d, ظ: dˤ}
  ay: eː
  aw: oː
