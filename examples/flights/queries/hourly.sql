select weekday, hour, avg(delay) as delay
from period
group by weekday, hour order by min(isodow(day)), hour
