"""What a column's name suggests about it, and the name as a heading."""

import re

HAN = re.compile("[\u4e00-\u9fff]")
_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_")
_CAPITALS = ("id", "sku", "url", "gdp", "usd", "eur", "gbp", "mrr", "arr", "kpi", "iata", "mpg", "bmi")


def _any_of(words: str, chinese: str, last: bool = False) -> re.Pattern[str]:
    end = "$" * last
    return re.compile(rf"\b({words.replace(' ', '|')})s?\b{end}|({chinese.replace(' ', '|')}){end}")


_WORDS_ENDING_IN_ID = (
    r"\w*paid|aid|medicaid|(over|under|out)?bid|(in)?valid|void|acid|lipid|humid|arid|liquid|fluid|solid|grid|hybrid|"
    "covid|opioid|thyroid|android|rapid|mid|kid|raid"
)
IDENTIFIER = _any_of(
    r"id key code no nr num number uuid guid hash zip zipcode postcode phone sku ean isbn fips index idx ssn "
    rf"unnamed\s\d+ level\s\d+ (?!({_WORDS_ENDING_IN_ID})s?$)\w+id",
    "号 编码 代码 邮编 电话",
    last=True,
)
LABEL = _any_of("name title email address url description note comment text message", "姓名 名称 标题 地址 备注 描述")
YEAR = _any_of("year yr fy", "年份 年度 ^年", last=True)
CALENDAR = re.compile(r"(.* )?(month|day|weekday|dow|hour|minute|week|quarter)|月份?|日|季度|星期|小时")
PART_OF_YEAR = re.compile(r"(.* )?(month|quarter|week)( name| no| num| number)?|月份?|季度")
SAVED_INDEX = re.compile(r"^(unnamed \d+|column0+)$")
"""What pandas and DuckDB call the row numbers that `to_csv` writes under no heading."""
UNNAMED_INDEX = re.compile(rf"^index$|{SAVED_INDEX.pattern}")
DATE = _any_of("date day time datetime timestamp month year period created updated at dt ds", "日期 时间 月份")
MINOR_DATE = _any_of("birth birthday dob born updated modified end due expiry", "出生 更新")
NO_AMOUNT = _any_of("lat latitude lon lng long longitude timestamp epoch date rank ^time$", "经度 纬度 排名 日期")
TAKINGS = _any_of("revenue sale profit gross turnover gmv earning", "销售额 收入 利润 营收 营业额")
ADDITIVE = _any_of(
    r"amount total cost spend expense budget quantity qty unit count volume order visit view click impression session "
    r"paid payout download signup case death vote passenger sold precipitation rainfall generation "
    r"^n$ ^(number|num)\s\w+",
    "金额 数量 销量 成本 费用 支出 次数 人数 总额 订单数",
)
YES_OR_NO = _any_of("^is ^has ^was paid", "是否")
TOTAL = _any_of("total sum", "总 合计")
NOT_ADDITIVE = _any_of(
    "avg average mean median min max per rate ratio share pct percent margin price cumulative running "
    r"unit\s(cost|amount) score rating",
    "率 平均 均价 单价 占比 累计",
)
OUTCOME = _any_of("price score rating delay salary income value", "价格 单价 评分 得分 工资")
FRACTION = _any_of("rate ratio share pct percent margin discount probability", "率 占比 折扣")
UNWANTED = _any_of("cost expense delay error churn churned cancelled canceled refund returned death", "成本 费用 延误")


def words_of(name: str) -> str:
    """In lower case and parted by spaces, which is what the patterns above are searched in."""
    return " ".join(re.findall(r"[^\W_]+", _WORD_BREAK.sub(" ", name))).lower()


def heading(name: str) -> str:
    """`unit_price` and `UnitPrice` become "Unit price". Abbreviations keep their capitals."""
    words = _WORD_BREAK.sub(" ", name).split()
    shouts = name.isupper() and len(name) > 4

    def cased(word: str) -> str:
        return word.upper() if word.lower() in _CAPITALS else word.lower() if shouts or word.istitle() else word

    return sentence(" ".join(map(cased, words))) or name


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def inside_sentence(label: str) -> str:
    first = label.split(" ")[0]
    return label[:1].lower() + label[1:] if first[1:].islower() else label
