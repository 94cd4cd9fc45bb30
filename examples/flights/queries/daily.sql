select day, count(*) as flights, avg(on_time) as on_time, avg(delay) as delay, avg((delay is null)::int) as cancelled
from period
group by day order by day
