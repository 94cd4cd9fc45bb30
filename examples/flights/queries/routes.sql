select route, city, count(*) as flights, avg(on_time) as on_time, median(delay) as delay
from period
group by all order by flights desc, route
