"""What a CHAT transcript's headers say of who speaks, in which language and at what age."""

import re
from datetime import datetime
from functools import lru_cache

from dateutil.relativedelta import relativedelta

from .words import chat_age


class Headers:
    """The headers that hold at one place in a transcript.

    `told` overrides its target child, and `name` picks one of several.
    """

    def __init__(self, told: set[str] | None, name: str = "") -> None:
        self.told, self.name = told or set(), name.upper()
        self.language = self.today = ""
        self.roles: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.studies: dict[str, str] = {}
        self.sexes: dict[str, str] = {}
        self._with_role: dict[str, set[str]] = {}
        self._ages: dict[str, tuple[int, str]] = {}
        self._births: dict[str, tuple[int, str]] = {}
        self._day_of_age: dict[str, datetime] = {}

    def add(self, line: int, header: str) -> None:
        name, _, content = map(str.strip, header.partition(":"))
        name = name.upper()
        if name == "@PARTICIPANTS":
            entries = re.sub("(?i)target child", "Target_Child", content).split(",")
            for entry in filter(None, map(str.split, entries)):
                self._cast(entry[0].upper(), entry[-1])
                self.names[entry[0].upper()] = " ".join(entry[1:-1])
        elif name == "@ID":
            _, study, code, age, sex, _, _, role, *_ = map(
                str.strip, (content + 7 * "|").split("|")
            )
            self.studies[code.upper()], self.sexes[code.upper()] = study, sex.lower()
            self._cast(code.upper(), role or self.roles.get(code.upper(), ""))
            self.add(line, f"@Age of {code}:{age}")
        elif name.startswith("@AGE OF ") and content:
            self._ages[name.split()[-1]] = line, content
            self._day_of_age.pop(name.split()[-1], None)
        elif name.startswith("@BIRTH OF ") and content:
            self._births[name.split()[-1]] = line, content.upper()
        elif name == "@DATE":
            self.today = content.upper()
        elif name == "@LANGUAGES":
            self.language = content

    def _cast(self, code: str, role: str) -> None:
        self._with_role.get(self.roles.get(code, ""), set()).discard(code)
        self.roles[code] = role.upper().replace(" ", "_")
        self._with_role.setdefault(self.roles[code], set()).add(code)

    def children(self) -> set[str]:
        """Those with the role Target_Child; or else CHI; or else those with the role Child."""
        told = {code for name in self.told for code in self._with_role.get(name) or [name]}
        others = None if "CHI" in self.roles else self._with_role.get("CHILD")
        found = told or self._with_role.get("TARGET_CHILD") or others or {"CHI"}
        named = {code for code in found if self.name in [code, self.names.get(code, "").upper()]}
        return named if self.name and named else found

    def describe(self, code: str) -> dict[str, str]:
        """What tells this speaker from the children of other files."""
        birth = self._births.get(code, (0, ""))[1]
        known = {"name": self.names, "study": self.studies, "sex": self.sexes}
        said = {what: values.get(code, "") for what, values in known.items()}
        return said | {"birth": str(_date(birth) or birth), "code": code}

    def age(self, code: str) -> tuple[int, str]:
        """The line that gives a speaker's age today, and that age as text, or "".

        A stated age is that of the first date on which it is asked for, and of the two weeks
        after it: a session may take several days, but a diary's child grows older.
        """
        line, stated = self._ages.get(code, (0, ""))
        today, months = _date(self.today), chat_age(stated)
        if stated:
            day = today and self._day_of_age.setdefault(code, today)
            if not today or not day or months is None or abs((today - day).days) <= 14:
                return line, stated
            born = day - relativedelta(months=int(months), days=round(months % 1 * 30))
            born = _date(self._births.get(code, (0, ""))[1]) or born
        elif self.today and code in self._births:
            line, written = self._births[code]
            if not today or not (known := _date(written)):
                return line, "@Birth or @Date"
            born = known
        else:
            return line, ""
        age = relativedelta(today, born)
        return line, f"{age.years};{age.months}.{age.days}"


@lru_cache(maxsize=2**4)
def _date(text: str) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d" if text[:4].isdecimal() else "%d-%b-%Y")
    except ValueError:
        return None
