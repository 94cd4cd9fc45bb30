export const SIZES = { desktop: [1440, 900], tablet: [834, 1112], phone: [390, 844] } as const;
