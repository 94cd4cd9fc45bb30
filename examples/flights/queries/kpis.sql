-- The period beside as many days before it. There is no comparison unless the data has all of those.
with bounds as (
  select min(day)::date as earliest,
    coalesce($day_from::date, min(day)::date) as first_day,
    coalesce($day_to::date, max(day)::date) as last_day
  from flights
), compared as (
  select delay, on_time, day >= first_day as is_current
  from chosen, (select *, first_day - (last_day - first_day + 1)::int as previous_day from bounds)
  where day <= last_day and day >= if(previous_day >= earliest, previous_day, first_day)
)
select
  count(*) filter (is_current) as flights,
  nullif(count(*) filter (not is_current), 0) as flights_before,
  avg(on_time) filter (is_current) as on_time,
  avg(on_time) filter (not is_current) as on_time_before,
  avg(delay) filter (is_current) as delay,
  avg(delay) filter (not is_current) as delay_before,
  avg((delay is null)::int) filter (is_current) as cancelled,
  avg((delay is null)::int) filter (not is_current) as cancelled_before
from compared
