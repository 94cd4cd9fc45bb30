-- The flights that pass every filter but the period, which the comparison must look beyond.
select *, origin || '-' || destination as route, strftime(day, '%a') as weekday, (delay < 15)::int as on_time
from flights
  join carriers using (carrier)
  join airports on origin = airport
where ($airline is null or airline in $airline)
  and ($airport is null or airport in $airport)
  and ($weekday is null or strftime(day, '%a') in $weekday)
  and ($hour is null or hour in $hour)
