select strftime(day, '%a') as weekday from flights group by weekday order by min(isodow(day))
